"""The product of a PyG edge list with a dense matrix, differentiable in both."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import torch
from torch import Tensor

from rhograph.nn.sparse import csr_product


class EdgeMatrix:
    """The operator of a PyG edge list: each edge carries its source's row to its target.

    It must sort the edges first, so it is slower than ``SparseMatrix``. In return it is
    differentiable in the weights too, and to any order. It sums in at least single precision.
    """

    def __init__(self, edge_index: Tensor, edge_weight: Tensor) -> None:
        self.edges = _Edges(edge_index[0], edge_index[1])
        self.edge_weight = edge_weight.reshape(-1)

    def __matmul__(self, dense: Tensor) -> Tensor:
        wide = widened(dense.dtype)
        return _product(dense.to(wide), self.edge_weight.to(wide), self.edges).to(dense.dtype)


def widened(dtype: torch.dtype) -> torch.dtype:
    """The type to sum in. Half precision ends at 65,504, and cannot count past 2,048."""
    return torch.promote_types(dtype, torch.float32)


@torch.jit.unused
def is_eager() -> bool:
    """Whether tensors are plain values: nothing is being traced, compiled or transformed."""
    if torch.compiler.is_compiling() or torch.jit.is_tracing():
        return False
    return not torch._C._are_functorch_transforms_active()


@dataclass
class _Edges:
    source: Tensor
    target: Tensor

    @cached_property
    def reversed(self) -> _Edges:
        return _Edges(self.target, self.source)

    @cached_property
    def by_target(self) -> tuple[Tensor, Tensor, Tensor]:
        """The sources and the targets, sorted by target, and the order that sorts them."""
        target, order = self.target.int().sort(stable=True)
        return self.source.int().index_select(0, order), target, order


def _product(dense: Tensor, weight: Tensor, edges: _Edges) -> Tensor:
    """By the fast kernel, or by plain operations where torch must see through them."""
    if is_eager() and not torch._C._functorch.is_legacy_batchedtensor(dense):
        return _EdgeProduct.apply(dense, weight, edges)
    messages = weight[:, None] * dense.index_select(0, edges.source)
    return messages.new_zeros(dense.shape).index_add(0, edges.target, messages)


class _Saved(Protocol):
    """What the forward pass leaves for the derivatives."""

    edges: _Edges
    saved_tensors: tuple[Tensor, ...]
    needs_input_grad: tuple[bool, ...]

    def save_for_backward(self, *tensors: Tensor) -> None: ...

    def save_for_forward(self, *tensors: Tensor) -> None: ...


class _EdgeProduct(torch.autograd.Function):
    @staticmethod
    def forward(ctx: _Saved, dense: Tensor, weight: Tensor, edges: _Edges) -> Tensor:
        ctx.save_for_backward(dense, weight)
        ctx.save_for_forward(dense, weight)
        ctx.edges = edges
        source, target, order = edges.by_target
        rows = torch.arange(len(dense) + 1, dtype=torch.int32, device=dense.device)
        offsets = torch.searchsorted(target, rows, out_int32=True)
        return csr_product(dense, source, offsets, weight.index_select(0, order))

    @staticmethod
    def backward(ctx: _Saved, gradient: Tensor) -> tuple[Tensor | None, Tensor | None, None]:
        dense, weight = ctx.saved_tensors
        edges = ctx.edges
        to_dense = None
        to_weight = None
        if ctx.needs_input_grad[0]:
            to_dense = _product(gradient, weight, edges.reversed)
        if ctx.needs_input_grad[1]:
            ends = gradient.index_select(0, edges.target) * dense.index_select(0, edges.source)
            to_weight = ends.sum(dim=1)
        return to_dense, to_weight, None

    @staticmethod
    def jvp(ctx: _Saved, dense_change: Tensor, weight_change: Tensor, _: None) -> Tensor:
        dense, weight = ctx.saved_tensors
        return _product(dense_change, weight, ctx.edges) + _product(dense, weight_change, ctx.edges)
