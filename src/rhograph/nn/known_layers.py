"""Which layers of a model can be corrected, and why the others cannot."""

from collections.abc import Iterator
from functools import lru_cache

import torch_geometric.nn as pyg
from torch import jit, nn

from rhograph.nn import corrections
from rhograph.nn.corrections import Correction, refuse
from rhograph.nn.pyg import DensityConv

KNOWN: dict[type, type[Correction]] = {
    DensityConv: corrections.OwnDensity,
    pyg.GCNConv: corrections.Convolution,
    pyg.APPNP: corrections.Convolution,
    pyg.SGConv: corrections.Convolution,
    pyg.SSGConv: corrections.Convolution,
    pyg.GCN2Conv: corrections.Convolution,
    pyg.SAGEConv: corrections.LinearNeighbours,
    pyg.GraphConv: corrections.LinearNeighbours,
    pyg.GINConv: corrections.LinearNeighbours,
    pyg.GINEConv: corrections.Messages,
    pyg.EdgeConv: corrections.Messages,
    pyg.GATConv: corrections.Attention,
    pyg.GATv2Conv: corrections.Attention,
    pyg.TransformerConv: corrections.Transformer,
    pyg.MeanAggregation: corrections.Pooling,
    pyg.SumAggregation: corrections.Pooling,
}
STEPS = "forward", "message", "aggregate", "message_and_aggregate", "update", "edge_update"
EXTREMES = pyg.MaxAggregation, pyg.MinAggregation

# PyG's packages of modules that mix nodes, and those in them that the density does not affect.
PACKAGES = "aggr", "attention", "conv", "dense", "norm", "pool"
MIXING = tuple(f"torch_geometric.nn.{package}." for package in PACKAGES)
UNAFFECTED = pyg.Linear, pyg.BatchNorm, pyg.MessageNorm, *EXTREMES
BATCH_NORMS = nn.BatchNorm1d, nn.LazyBatchNorm1d, nn.SyncBatchNorm


def layers_to_correct(
    module: nn.Module, name: str = ""
) -> Iterator[tuple[str, nn.Module, type[Correction]]]:
    """Each layer that mixes nodes, with its name and its correction. Refuses those with none."""
    correction = _correction(name, module)
    if correction is not None:
        yield name, module, correction
    for child_name, child in module.named_children():
        if correction is None or child_name != "aggr_module":
            yield from layers_to_correct(child, f"{name}.{child_name}".lstrip("."))


def _correction(name: str, layer: nn.Module) -> type[Correction] | None:
    """The layer's correction, or None if it does not itself mix nodes."""
    if isinstance(layer, jit.ScriptModule) or "_orig_mod" in layer._modules:
        refuse(name, layer, "it is compiled; wrap the model as it was before")
    if isinstance(layer, BATCH_NORMS) and not layer.track_running_stats:
        refuse(name, layer, "with track_running_stats=False it predicts from unweighted means")
    kind: type = type(layer)
    base = _known_base(kind)
    if base is None:
        if _mixes_nodes(layer):
            refuse(name, layer, "it mixes nodes in a way for which no correction is known")
        return None
    for step in STEPS:
        if getattr(getattr(layer, step, None), "__func__", None) is not getattr(base, step, None):
            refuse(name, layer, f"it replaces {step}() of {base.__name__}")
    correction = KNOWN[base]
    if correction is corrections.Pooling:
        return correction
    for step in "propagate", "edge_updater":  # PyG generates these, in modules named after them
        home = getattr(layer, step).__module__
        if home != pyg.MessagePassing.__module__ and not home.endswith(f"_{step}"):
            refuse(name, layer, f"it replaces {step}() of {base.__name__}")
    aggregation = type(layer.aggr_module)
    allowed: tuple[type, ...] = (pyg.SumAggregation,)
    if correction in (corrections.LinearNeighbours, corrections.Messages):
        if aggregation in EXTREMES:
            return Correction
        allowed = pyg.SumAggregation, pyg.MeanAggregation
    if aggregation not in allowed:
        refuse(name, layer, f"no correction is known for aggr={layer.aggr!r}")
    _check_options(name, layer, correction)
    if correction is corrections.Convolution and layer.cached:
        return corrections.CachedConvolution
    return correction


def _check_options(name: str, layer: nn.Module, correction: type[Correction]) -> None:
    if correction is corrections.Convolution and not getattr(layer, "normalize", True):
        refuse(name, layer, "normalize=False takes ready weights; correct those with DensityNorm")
    if correction is corrections.OwnDensity and layer.normalization == "none":
        refuse(name, layer, "normalization='none' depends on the density's scale; call it directly")
    if correction is corrections.Attention and layer.edge_dim is not None:
        fill = layer.fill_value
        if layer.add_self_loops and isinstance(fill, str) and fill not in ("mean", "max", "min"):
            refuse(name, layer, f"no correction is known for fill_value={fill!r}")


def _mixes_nodes(layer: nn.Module) -> bool:
    if isinstance(layer, pyg.LayerNorm):
        return bool(layer.mode == "graph")
    kind: type = type(layer)
    return _is_mixing_class(kind)


@lru_cache
def _known_base(kind: type) -> type | None:
    return next((base for base in kind.__mro__ if base in KNOWN), None)


@lru_cache
def _is_mixing_class(kind: type) -> bool:
    if issubclass(kind, UNAFFECTED):
        return False
    return any(base.__module__.startswith(MIXING) for base in kind.__mro__)
