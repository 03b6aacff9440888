"""Calling a user's model with the arguments that its ``forward`` asks for."""

import inspect
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch_geometric.nn.models.basic_gnn import BasicGNN

from rhograph._signature import signature
from rhograph.errors import InputError
from rhograph.nn.corrected import DensityCorrected
from rhograph.nn.known_layers import layers_to_correct


@dataclass(frozen=True)
class Inputs:
    """One graph or a batch of them, on the model's device. ``density`` is None if uncorrected."""

    x: Tensor
    edge_index: Tensor
    density: Tensor | None
    batch: Tensor | None = None
    edge_attr: Tensor | None = None


class PygModel(nn.Module):
    """A model that is corrected whenever its inputs have a density.

    ``example`` shows whether they will, and lets a lazy layer make its weights.
    """

    def __init__(self, model: nn.Module, example: Inputs) -> None:
        super().__init__()
        self.model = model
        forward = signature(model.forward)
        self.arguments = list(forward.parameters)
        self.takes_edges = _takes_edges(forward)
        if isinstance(model, BasicGNN) and not _reads_edge_features(model):
            self.arguments.remove("edge_attr")  # it names the argument for any kind of layer
        self.wrapped = False
        if any(map(nn.parameter.is_lazy, model.parameters())):
            self.probe(example)
        if not any(parameter.requires_grad for parameter in model.parameters()):
            raise InputError("it has no parameters to train")
        if example.density is not None and any(layers_to_correct(model)):
            self.model = DensityCorrected(model)
            self.wrapped = True

    @property
    def sees_density(self) -> bool:
        """Whether a density reaches the model's layers, or its own code."""
        return self.wrapped or "density" in self.arguments

    @torch.no_grad()
    def probe(self, inputs: Inputs) -> Tensor:
        """Run the model without training it."""
        return self.eval()(inputs)

    def forward(self, inputs: Inputs) -> Tensor:
        """Run the model on copies of the inputs, which it may change in place, as dropout can."""
        positional = [inputs.x.clone()]
        if self.takes_edges:
            positional.append(inputs.edge_index.clone())
        named = {}
        for name, tensor in ("batch", inputs.batch), ("edge_attr", inputs.edge_attr):
            if tensor is not None and name in self.arguments:
                named[name] = tensor.clone()
        if self.sees_density:
            uniform = inputs.x.new_ones(len(inputs.x))
            named["density"] = uniform if inputs.density is None else inputs.density.clone()
        out = self.model(*positional, **named)
        if not isinstance(out, Tensor):
            raise InputError(f"forward must return a tensor of logits, not {type(out).__name__}")
        return out


def _takes_edges(forward: inspect.Signature) -> bool:
    """Whether ``forward`` has a place for the edges after ``x``, as that of an MLP may not."""
    arguments = list(forward.parameters.values())
    if any(argument.kind == argument.VAR_POSITIONAL for argument in arguments):
        return True
    return len(arguments) > 1 and arguments[1].name not in ("batch", "density")


def _reads_edge_features(model: nn.Module) -> bool:
    """Whether any of its layers has weights for the edges' features."""
    return any(getattr(layer, "edge_dim", None) for layer in model.modules())
