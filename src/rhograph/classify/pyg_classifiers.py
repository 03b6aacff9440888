"""A user's PyG model bound to its task: the nodes of one graph, or many graphs."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch_geometric.nn import global_mean_pool

from rhograph._types import Array
from rhograph.classify.classifiers import Trainable
from rhograph.classify.pyg_model import Inputs, PygModel
from rhograph.classify.seeding import seed_everything
from rhograph.datasets.dataset import Dataset
from rhograph.datasets.graph_set import GraphSet
from rhograph.errors import InputError, NothingToCorrectError
from rhograph.nn.pool import density_pool

NO_LAYER = "it has no PyG layer that a density could correct"


class NodeClassifier(Trainable):
    """Full-batch training, on dense features and unweighted edges."""

    network: PygModel

    def __init__(
        self, model: nn.Module, data: Dataset, density: Array | None, device: torch.device
    ) -> None:
        inputs = Inputs(
            x=_floats(data.features.toarray(), device),
            edge_index=_integers(np.array(data.adjacency.nonzero()), device),
            density=None if density is None else _floats(density, device),
        )
        super().__init__(PygModel(model, inputs), data)
        self.inputs = inputs
        self.training_nodes = _integers(data.nodes("train"), device)
        self.validation_nodes = _integers(data.nodes("validation"), device)
        if density is not None and not self.network.sees_density:
            raise NothingToCorrectError(NO_LAYER)

    def losses(self, epoch: int, noise: torch.Generator | None) -> Iterator[Tensor]:
        seed_everything(_seed_of(noise))
        yield cross_entropy(self._run()[self.training_nodes], self.training_labels)

    def validation_logits(self) -> Tensor:
        return self._run()[self.validation_nodes]

    def logits(self) -> Tensor:
        seed_everything(0)  # a model may draw numbers outside training too
        return self._run()

    def _run(self) -> Tensor:
        logits = self.network(self.inputs)
        shape = (len(self.inputs.x), len(self.data.classes))
        if logits.shape != shape:
            found = tuple(logits.shape)
            raise InputError(f"forward must return logits of the shape {shape}, but gave {found}")
        return logits


class GraphClassifier(Trainable):
    """Training on batches of about ``batch`` graphs, which are dealt anew in each epoch.

    Logits for nodes are averaged over each graph: by ``density_pool`` if there is a density.
    """

    network: PygModel

    def __init__(
        self,
        model: nn.Module,
        data: GraphSet,
        density: Array | None,
        device: torch.device,
        batch: int,
    ) -> None:
        batches = Batches(data, density, device)
        example = batches.of(data.members("train")[:batch])
        super().__init__(PygModel(model, example), data)
        self.batches = batches
        self.batch = batch
        unseen = density is not None and not self.network.sees_density
        if unseen and len(self.network.probe(example)) != len(example.x):
            raise NothingToCorrectError(NO_LAYER)

    def losses(self, epoch: int, noise: torch.Generator | None) -> Iterator[Tensor]:
        seed = _seed_of(noise)
        seed_everything(seed)
        shuffled = np.random.default_rng(seed).permutation(self.data.members("train"))
        for graphs in self._dealt(shuffled):
            yield cross_entropy(self._run(self.batches.of(graphs)), self.labels(graphs))

    def validation_logits(self) -> Tensor:
        return torch.cat([self._run(inputs) for inputs in self._validation_batches])

    def logits(self) -> Tensor:
        seed_everything(0)  # a model may draw numbers outside training too
        dealt = self._dealt(np.arange(len(self.data.labels)))
        return torch.cat([self._run(self.batches.of(graphs)) for graphs in dealt])

    @cached_property
    def _validation_batches(self) -> list[Inputs]:
        return [self.batches.of(graphs) for graphs in self._dealt(self.data.members("validation"))]

    def _dealt(self, graphs: Array) -> list[Array]:
        """Batches of nearly one size: a batch norm could not train on a last, lone graph."""
        return np.array_split(graphs, -(-len(graphs) // self.batch))

    def _run(self, inputs: Inputs) -> Tensor:
        logits = self.network(inputs)
        assert inputs.batch is not None
        for_graphs = (int(inputs.batch[-1]) + 1, len(self.data.classes))
        for_nodes = (len(inputs.x), len(self.data.classes))
        if logits.shape == for_graphs:
            return logits
        if logits.shape != for_nodes:
            raise InputError(
                f"forward must return logits for each graph, of the shape {for_graphs}, or for "
                f"each node, {for_nodes}, but gave {tuple(logits.shape)}"
            )
        if inputs.density is None:
            return global_mean_pool(logits, inputs.batch)
        return density_pool(logits, inputs.density, inputs.batch)


class Batches:
    """Cuts any graphs out of a set, as the inputs of a model."""

    def __init__(self, data: GraphSet, density: Array | None, device: torch.device) -> None:
        self.features = data.features
        self.edges, self.edge_features = data.both_ways()
        self.density = density
        self.device = device
        bounds = np.arange(len(data.labels) + 1)
        self.first_node = np.searchsorted(data.graph_of, bounds)
        self.first_edge = np.searchsorted(data.graph_of[self.edges[0]], bounds)

    def of(self, graphs: Array) -> Inputs:
        """These graphs, in this order."""
        nodes, batch = _ranges(self.first_node, graphs)
        edges, graph_of_edge = _ranges(self.first_edge, graphs)
        shifts = np.searchsorted(batch, np.arange(len(graphs))) - self.first_node[graphs]
        edge_attr = _floats(self.edge_features[edges], self.device)
        return Inputs(
            x=_floats(self.features[nodes], self.device),
            edge_index=_integers(self.edges[:, edges] + shifts[graph_of_edge], self.device),
            density=None if self.density is None else _floats(self.density[nodes], self.device),
            batch=_integers(batch, self.device),
            edge_attr=edge_attr if edge_attr.shape[1] else None,
        )


def _ranges(bounds: Array, chosen: Array) -> tuple[Array, Array]:
    """The chosen ranges between consecutive bounds, joined, and each item's place in ``chosen``."""
    ranges = [np.arange(bounds[index], bounds[index + 1]) for index in chosen]
    return np.concatenate(ranges), np.repeat(np.arange(len(chosen)), np.diff(bounds)[chosen])


def _seed_of(noise: torch.Generator | None) -> int:
    return 0 if noise is None else noise.initial_seed()


def _floats(values: Array, device: torch.device) -> Tensor:
    return torch.tensor(values, dtype=torch.float32, device=device)


def _integers(values: Array, device: torch.device) -> Tensor:
    return torch.tensor(np.ascontiguousarray(values), dtype=torch.long, device=device)
