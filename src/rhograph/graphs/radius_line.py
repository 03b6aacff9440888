"""Radius graphs in one dimension, where the neighbours of a sorted point are one run."""

import numpy as np
from scipy import sparse

from rhograph._types import Array
from rhograph.graphs.runs import graph_of_runs

QUERIES = 2**11  # searched for at a time, in just the stretch where they lie


def sweep_graph(x: Array, reach: float, period: float | None) -> sparse.csr_array:
    """Join coordinates at most ``reach`` apart. With a period, ``reach`` is below half of it."""
    if np.all(x[1:] >= x[:-1]):
        return graph_of_runs(None, *_runs(x, reach, period))
    order = x.argsort()
    starts, lengths = _runs(x.take(order), reach, period)
    rank = np.empty(len(x), dtype=np.int32)
    rank[order] = np.arange(len(x), dtype=np.int32)
    nodes = order.astype(np.int32)
    return graph_of_runs(nodes, starts.take(rank, axis=0), lengths.take(rank, axis=0))


def _runs(x: Array, reach: float, period: float | None) -> tuple[Array, Array]:
    """The starts and lengths of the runs before and after each sorted point.

    Places below 0 and from n on stand for the other end of a circle.
    """
    n = len(x)
    ahead = x
    if period is not None:
        ahead = np.concatenate([x, x[: np.searchsorted(x, reach, "right")] + period])
    stop = np.empty(n, dtype=np.int32)
    for first in range(0, n, QUERIES):
        limits = x[first : first + QUERIES] + reach
        stretch = ahead[first : ahead.searchsorted(limits[-1], "right")]
        stop[first : first + QUERIES] = first + stretch.searchsorted(limits, "right")
    # Counting who reaches each point, instead of searching backwards, keeps the graph symmetric
    # whatever the rounding.
    passed = np.cumsum(np.bincount(stop, minlength=len(ahead) + 1), dtype=np.int32)
    start = passed[:n]
    start[: len(ahead) - n] -= n - passed[n:-1]
    own = np.arange(n, dtype=np.int32)
    after = own + 1
    return np.column_stack([start, after]), np.column_stack([own - start, stop - after])
