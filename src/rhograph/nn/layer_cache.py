"""What a layer with ``cached=True`` keeps between corrected calls, apart from its plain cache."""

from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import torch
from torch import Tensor, nn

type Inputs = Sequence[Tensor | None]
type Values = dict[str, object]


@dataclass
class _Kept:
    density: Tensor
    inputs: Inputs
    versions: list[int]
    ball: Tensor
    values: Values


# Tensors made in inference mode cannot enter a gradient, so each mode has its own.
_kept: dict[bool, WeakKeyDictionary[nn.Module, _Kept]] = {
    False: WeakKeyDictionary(),
    True: WeakKeyDictionary(),
}


def keep(layer: nn.Module, density: Tensor, inputs: Inputs, ball: Tensor, values: Values) -> None:
    """Keep the ball volumes and the layer's cached values, with what they were made from."""
    if not _needs_gradient([density, *inputs]):
        kept = _Kept(density.detach().clone(), inputs, _versions(inputs), ball, values)
        _kept[torch.is_inference_mode_enabled()][layer] = kept


def recall(layer: nn.Module, density: Tensor, inputs: Inputs) -> tuple[Tensor, Values] | None:
    """What was kept, if it was made from this density and these inputs."""
    kept = _kept[torch.is_inference_mode_enabled()].get(layer)
    if kept is None or _needs_gradient([density, *inputs]):
        return None
    if _versions(kept.inputs) != kept.versions:
        return None
    if not all(map(_same, [density, *inputs], [kept.density, *kept.inputs], strict=True)):
        return None
    return kept.ball, kept.values


def version(tensor: Tensor | None) -> int:
    """How often the tensor was changed in place, as far as torch counts it."""
    return 0 if tensor is None or tensor.is_inference() else tensor._version


def _versions(inputs: Inputs) -> list[int]:
    return [version(tensor) for tensor in inputs]


def _needs_gradient(inputs: Inputs) -> bool:
    given = [tensor for tensor in inputs if tensor is not None]
    return torch.is_grad_enabled() and any(tensor.requires_grad for tensor in given)


def _same(first: Tensor | None, second: Tensor | None) -> bool:
    if first is None or second is None or first is second:
        return first is second
    alike = first.dtype == second.dtype and first.device == second.device
    return alike and torch.equal(first, second)
