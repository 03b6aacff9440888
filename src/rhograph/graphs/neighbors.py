"""Graphs on points that keep the lengths of their arcs."""

import numpy as np
from scipy import sparse

from rhograph._slices import slices
from rhograph._types import Array
from rhograph.graphs.adjacency import row_indices, with_values
from rhograph.graphs.build import knn_graph, radius_graph
from rhograph.spaces.base import Euclidean

NEIGHBORS = 15
BLOCK = 2**21  # coordinates held at a time


def neighbor_distances(
    points: Array,
    space: Euclidean | None = None,
    *,
    knn: int | None = None,
    radius: float | None = None,
) -> sparse.csr_array:
    """The distances within ``radius``, or to the ``knn`` nearest, by default 15. Zeros are kept."""
    unit = 1.0 if space else _unit(points)
    space = space or Euclidean()
    points = space.validate(points / unit)
    n = len(points)
    if radius is not None:
        graph = radius_graph(points, radius / unit, space)
    elif knn is None and n < 2:
        graph = sparse.csr_array((n, n))
    else:
        graph = knn_graph(points, min(NEIGHBORS, n - 1) if knn is None else knn, space)
    source = row_indices(graph)
    lengths = np.empty(graph.nnz)
    step = BLOCK // max(points[:1].size, 1)
    for arcs in slices(graph.nnz, step):
        lengths[arcs] = space.distance(points[source[arcs]], points[graph.indices[arcs]])
    return with_values(graph, unit * lengths)


def _unit(points: Array) -> float:
    """A power of two near the largest coordinate: dividing is exact, and squares stay finite."""
    exponent = np.frexp(np.abs(points).max(initial=0))[1]
    return float(np.ldexp(0.5, exponent))
