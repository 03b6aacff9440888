"""Radius graphs in two and three dimensions, by a grid of cells.

The points are sorted by cell. The cells along the last axis are thin and follow each other in that
order, so the later points that can be near a point lie in 2 runs in the plane, and in 5 in space.
"""

from collections.abc import Callable
from itertools import product

import numpy as np
from scipy import sparse

from rhograph._cores import in_threads
from rhograph._sizes import LIMITS
from rhograph._types import Array
from rhograph.graphs.runs import graph_of_runs, places_in, row_blocks

SLICES = 4  # cells along the last axis, for one along the others
WIDER = 1 + 1e-6  # a cell over the reach, so that rounding puts no neighbour two cells away
MOST_CELLS = 2**19  # along an axis, so that a cell's number fits in 64 bits
TABLE_CELLS = 60  # for each point; a larger grid is searched and not tabulated
REACHES = (1e-100, 1e100)  # within these, no square overflows or vanishes


def cell_graph(points: Array, reach: float, period: float | None) -> sparse.csr_array | None:
    """Join rows at most ``reach`` apart. None if a grid does not suit, or the pairs abound."""
    axes = np.ascontiguousarray(points.T)
    extent = period or np.ptp(axes, axis=1).max()
    if not REACHES[0] < reach < REACHES[1] or extent > MOST_CELLS * reach:
        return None
    if period and reach > period / 4:  # a node and its image would share a neighbourhood
        return None
    positions, nodes = _with_images(axes, WIDER * reach, period)
    cells, strides = _cells(positions, WIDER * reach)
    order = cells.argsort()
    nodes = nodes.take(order)
    starts, lengths = _later_runs(cells.take(order), strides)
    if lengths.sum(dtype=np.int64) > LIMITS["edges"]:
        return None
    later = _near_in_runs(axes.take(nodes, axis=1), starts, lengths, reach, period)
    earlier = later.tocsc()

    place = np.empty(len(order), dtype=np.int32)
    place[order] = np.arange(len(order), dtype=np.int32)
    own = place[: len(points)]
    bounds = np.column_stack([later.indptr, later.nnz + earlier.indptr])
    starts = bounds.take(own, axis=0)
    lengths = bounds.take(own + 1, axis=0) - starts
    return graph_of_runs(nodes[np.concatenate([later.indices, earlier.indices])], starts, lengths)


def _with_images(axes: Array, width: float, period: float | None) -> tuple[Array, Array]:
    """The positions, then their images within ``width`` beyond a seam; and the node at each."""
    nodes = np.arange(axes.shape[1], dtype=np.int32)
    if not period:
        return axes, nodes
    for axis in range(len(axes)):
        near_seam = np.flatnonzero((axes[axis] <= width) | (axes[axis] >= period - width))
        images = axes[:, near_seam]
        images[axis] += np.where(images[axis] < period / 2, period, -period)
        axes = np.hstack([axes, images])
        nodes = np.concatenate([nodes, nodes[near_seam]])
    return axes, nodes


def _cells(positions: Array, width: float) -> tuple[Array, list[int]]:
    """The number of each position's cell, and its step along each axis but the last.

    Each line of cells ends in some empty ones, so that no run reaches into another line.
    """
    cells = np.zeros(positions.shape[1], dtype=np.int64)
    strides = [1]
    for coordinates in positions[::-1]:
        margin = SLICES if len(strides) == 1 else 1
        index = ((coordinates - coordinates.min()) * (margin / width)).astype(np.int64)
        cells += strides[0] * index
        strides.insert(0, strides[0] * (int(index.max()) + 1 + margin))
    return cells, strides[1:-1]


def _later_runs(cells: Array, strides: list[int]) -> tuple[Array, Array]:
    """For each place of the sorted cells, the starts and lengths of the runs that follow it."""
    n = len(cells)
    steps = product((-1, 0, 1), repeat=len(strides))
    lines = [line for step in steps if (line := int(np.dot(step, strides))) >= 0]
    count = cells[-1] + lines[-1] + SLICES + 2
    first_place: Callable[[Array], Array] = cells.searchsorted
    if count <= TABLE_CELLS * n:
        gaps = np.diff(cells, prepend=-1, append=count - 1)
        first_place = np.arange(n + 1, dtype=np.int32).repeat(gaps).take
    starts = np.empty((len(lines), n), dtype=np.int32)
    stops = np.empty_like(starts)
    for start, stop, line in zip(starts, stops, lines, strict=True):
        start[:] = first_place(cells + (line - SLICES)) if line else np.arange(1, n + 1)
        stop[:] = first_place(cells + (line + SLICES + 1))
    return starts, stops - starts


def _near_in_runs(
    axes: Array, starts: Array, lengths: Array, reach: float, period: float | None
) -> sparse.csr_array:
    """The matrix that joins each place to those in its runs that are within reach."""
    counts = lengths.sum(axis=0, dtype=np.intp)

    def near_places(rows: slice) -> tuple[Array, Array]:
        places = places_in(starts[:, rows].T.astype(np.intp, order="C"), lengths[:, rows].T)
        squares = np.zeros(len(places))
        for coordinates in axes:
            gaps = coordinates.take(places)
            gaps -= coordinates[rows].repeat(counts[rows])
            if period:
                across = np.flatnonzero(np.abs(gaps, out=gaps) > period / 2)
                gaps[across] = period - gaps[across]
            squares += np.square(gaps, out=gaps)
        near = np.flatnonzero(squares <= reach * reach)
        ends = near.searchsorted(counts[rows].cumsum())
        return np.diff(ends, prepend=0), places.take(near).astype(np.int32)

    degrees, columns = zip(*in_threads(near_places, row_blocks(counts.cumsum())), strict=True)
    indptr = np.concatenate([[0], *degrees]).cumsum(dtype=np.int32)
    structure = (np.ones(indptr[-1], dtype=bool), np.concatenate(columns), indptr)
    return sparse.csr_array(structure, shape=(len(counts),) * 2)
