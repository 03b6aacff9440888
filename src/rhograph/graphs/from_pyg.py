"""Finding the edges and weights of a PyG ``Data``, without importing torch."""

import warnings

import numpy as np
from scipy import sparse

from rhograph._types import PygData, Tensor
from rhograph.errors import InputError

CALLER = 6  # the stack level, for a warning, of whoever called ``as_adjacency``


def pyg_matrix(data: PygData) -> sparse.coo_array:
    """The matrix whose entry (i, j) weighs the edge from i to j. Unused weights are named."""
    edge_index, weight = weighted_edges(data)
    count = edge_index.shape[1]
    if weight is None:
        _question_edge_attr(getattr(data, "edge_attr", None), count)
        values = np.ones(count)
    else:
        _warn_of_other_weights(data, weight)
        values = weight.detach().cpu().double().numpy()
    source, target = edge_index.cpu().numpy()
    return sparse.coo_array((values, (source, target)), shape=(data.num_nodes,) * 2)


def weighted_edges(data: PygData) -> tuple[Tensor, Tensor | None]:
    """The (2, E) edges, and their weights from ``edge_weight``, ``adj_t`` or ``weight``, if any."""
    edge_index = getattr(data, "edge_index", None)
    weight = getattr(data, "edge_weight", None)
    adj_t = getattr(data, "adj_t", None)
    if adj_t is not None and (edge_index is None or weight is None):
        entries, values = _entries(adj_t)
        if (values != 1).any():
            if weight is not None and not _same(weight, values):
                raise InputError("adj_t and edge_weight hold different weights; delete one")
            edge_index = entries
            weight = values
        elif edge_index is None:
            edge_index = entries
    if edge_index is None:
        raise InputError("the Data has no edges; give it edge_index or adj_t")

    count = edge_index.shape[1]
    from_networkx = getattr(data, "weight", None)
    if weight is None and _one_per_edge(from_networkx, count):
        if count == data.num_nodes:
            raise InputError(
                f"weight may belong to the {count} edges or to the {count} nodes; "
                "rename it to edge_weight or node_weight"
            )
        weight = from_networkx
    if weight is None:
        return edge_index, None
    if not _one_per_edge(weight, count):
        raise InputError(f"the weights must be a tensor with one number for each of {count} edges")
    return edge_index, weight.reshape(-1)


def _entries(adj_t: Tensor) -> tuple[Tensor, Tensor]:
    """The edges of a transposed adjacency, ordered by target and then source, and their values."""
    if hasattr(adj_t, "to_torch_sparse_coo_tensor"):  # from the package torch_sparse
        adj_t = adj_t.to_torch_sparse_coo_tensor()
    entries = adj_t.to_sparse_coo().coalesce()
    return entries.indices().flip(0), entries.values()


def _one_per_edge(values: Tensor | None, count: int) -> bool:
    return getattr(values, "shape", None) in ((count,), (count, 1))


def _same(first: Tensor, second: Tensor) -> bool:
    return first.reshape(-1).double().equal(second.reshape(-1).double())


def _question_edge_attr(edge_attr: Tensor | None, count: int) -> None:
    """One column may be weights, but as well lengths or types. Several are features."""
    if edge_attr is None or (edge_attr == 1).all():
        return
    if _one_per_edge(edge_attr, count):
        raise InputError(
            "edge_attr may hold weights or a feature such as length; set data.edge_weight = "
            "data.edge_attr to weigh the edges by it, or delete it to leave them unweighted"
        )
    warnings.warn(
        "edge_attr has several columns and is not used, so the graph is unweighted; "
        "set data.edge_weight to choose the weights",
        stacklevel=CALLER,
    )


def _warn_of_other_weights(data: PygData, weight: Tensor) -> None:
    for name in "weight", "edge_attr":
        other = getattr(data, name, None)
        if _one_per_edge(other, len(weight)) and not _same(other, weight):
            warnings.warn(
                f"{name} is not used, as the graph has other weights; "
                f"set data.edge_weight = data.{name} to use it",
                stacklevel=CALLER,
            )
