"""A user's many graphs as a data set: a TU folder, or PyG data."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from rhograph._types import Array, PygData, Tensor
from rhograph.datasets.calling import blaming
from rhograph.datasets.dataset import SPLITS
from rhograph.datasets.extras import OWN_SPLITS, drawn_splits
from rhograph.datasets.graph_set import GraphSet
from rhograph.errors import InputError
from rhograph.io.locate import tu_files
from rhograph.io.notes import keep_notes
from rhograph.io.tu import Graphs, read_tu

NO_TABLE = "a table of splits lists nodes; for graphs write `split: {validation: 0.2, test: 0.2}`"


def read_tu_folder(folder: Path) -> GraphSet:
    """Read a TU folder, with a seeded 60/20/20 split of its graphs."""
    files = tu_files(folder)
    if not files:
        raise InputError(f"{folder} is no TU folder: it lacks a NAME_graph_indicator.txt")
    return GraphSet.of(read_tu(files))


def store(
    out: Path, name: str, shares: dict[str, Any], split: Path | None = None, **files: Path
) -> None:
    """Store the files of a TU folder as a data set."""
    with blaming(f"the data set {name}"):
        if split:
            raise InputError(NO_TABLE)
        save(out, name, GraphSet.of(read_tu(files)), shares)


def save(out: Path, name: str, data: GraphSet, shares: dict[str, Any]) -> None:
    """Store the graphs, with splits that keep each class's share."""
    if len(data.classes) < 2:
        raise InputError("all its graphs have the same class")
    splits = drawn_splits(data.labels, **shares)
    for code, part in enumerate(SPLITS):
        if not (splits == code).any(axis=1).all():
            raise InputError(f"no graph is in the {part} split; it needs more graphs of a class")
    if (data.features == 1).all():
        keep_notes(out, [f"{name}: its nodes have no features, so the models get a constant"])
    np.save(out / OWN_SPLITS, splits)
    replace(data, split=splits[0]).save(out)


def from_pyg(graphs: Sequence[PygData]) -> GraphSet:
    """Join PyG graphs, each with ``edge_index`` and one ``y``, and perhaps ``x``, ``edge_attr``."""
    edges = [_edges(graph, number) for number, graph in enumerate(graphs)]
    sizes = [graph.num_nodes or 0 for graph in graphs]
    starts = np.cumsum([0, *sizes[:-1]])
    joined = Graphs(
        edges=np.hstack([own + start for own, start in zip(edges, starts, strict=True)]),
        graph_of=np.repeat(np.arange(len(graphs)), sizes),
        labels=np.array([_label(graph, number) for number, graph in enumerate(graphs)]),
        node_features=_stacked(graphs, "x", sizes),
        edge_features=_stacked(graphs, "edge_attr", [own.shape[1] for own in edges]),
    )
    return GraphSet.of(joined)


def _edges(graph: PygData, number: int) -> Array:
    edges = getattr(graph, "edge_index", None)
    if edges is None or not graph.num_nodes:
        raise InputError(f"graph {number} must be a Data with nodes and an edge_index")
    if ((edges < 0) | (edges >= graph.num_nodes)).any():
        raise InputError(f"graph {number} has an edge to a node that it lacks")
    return as_array(edges).astype(np.int64)


def _label(graph: PygData, number: int) -> int:
    y = getattr(graph, "y", None)
    if y is None or np.prod(np.shape(y)) != 1 or not float(y).is_integer():
        raise InputError(
            f"graph {number} needs y, one whole number for its class; "
            "to classify nodes, return a single Data, such as dataset[0]"
        )
    return int(y)


def _stacked(graphs: Sequence[PygData], name: str, counts: list[int]) -> Array | None:
    """The attribute of all the graphs, which has ``counts`` rows in each, if they have it."""
    given = [getattr(graph, name, None) for graph in graphs]
    if all(values is None for values in given):
        return None
    blocks: list[Array] = []
    for number, (values, count) in enumerate(zip(given, counts, strict=True)):
        if not count:
            continue
        if values is None or len(values) != count:
            raise InputError(f"{name} of graph {number} must have {count} rows")
        block = as_array(values).reshape(count, -1)
        if not np.isfinite(block).all():
            raise InputError(f"{name} of graph {number} holds NaN or infinity")
        blocks.append(block)
        if block.shape[1] != blocks[0].shape[1]:
            raise InputError(f"{name} of graph {number} has another width than in those before it")
    return np.vstack(blocks) if blocks else None


def as_array(values: Tensor) -> Array:
    """A tensor of any layout and type, as an array of doubles."""
    return np.asarray(values.detach().cpu().to_dense().double())
