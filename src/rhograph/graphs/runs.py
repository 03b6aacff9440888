"""Sparse matrices whose rows are made of runs: stretches of consecutive places in a list of nodes.

The work is done in blocks that fit the cache, and that threads can share.
"""

from itertools import pairwise

import numpy as np
from scipy import sparse

from rhograph._cores import in_threads
from rhograph._sizes import check_size
from rhograph._types import Array
from rhograph.graphs.adjacency import unweighted

BLOCK = 2**16  # places at a time
SHORT_ROW = 64  # NumPy sorts twice so many numbers within the processor's registers


def graph_of_runs(nodes: Array | None, starts: Array, lengths: Array) -> sparse.csr_array:
    """The 0/1 matrix whose row i holds two runs of ``nodes``, at ``starts[i]``, of ``lengths[i]``.

    A run may pass either end of the list, and then goes on at the other. Without a list, each
    node is at the place of its number, and the runs rise from row to row.
    """
    n = len(starts)
    degrees = lengths[:, 0] + lengths[:, 1]
    indptr = np.zeros(n + 1, dtype=np.int64)
    np.cumsum(degrees, out=indptr[1:])
    check_size(indptr[-1] / 2, "edges", "this radius gives", "choose a smaller one")
    indices = np.empty(indptr[-1], dtype=np.int32)

    def fill(rows: slice) -> None:
        columns = indices[indptr[rows.start] : indptr[rows.stop]]
        places_in(starts[rows], lengths[rows], out=columns)
        if nodes is not None:
            columns[:] = _sorted_rows(nodes.take(columns, mode="wrap"), degrees[rows], n)

    in_threads(fill, row_blocks(indptr[1:]))
    if nodes is None:
        wrapping_back = slice(0, np.count_nonzero(starts[:, 0] < 0))
        wrapping_ahead = slice(n - np.count_nonzero(starts[:, 1] + lengths[:, 1] > n), n)
        for rows in wrapping_back, wrapping_ahead:
            columns = indices[indptr[rows.start] : indptr[rows.stop]]
            columns[:] = _sorted_rows(columns % n, degrees[rows], n)
    return unweighted(indices, indptr)


def row_blocks(ends: Array) -> list[slice]:
    """Consecutive rows with about ``BLOCK`` places in all, given the running total of places."""
    cuts = np.searchsorted(ends, np.arange(BLOCK, ends[-1], BLOCK))
    bounds = sorted({0, *cuts.tolist(), len(ends)})
    return [slice(start, stop) for start, stop in pairwise(bounds)]


def places_in(starts: Array, lengths: Array, out: Array | None = None) -> Array:
    """All the places in these runs, one run after the other."""
    lengths = lengths.ravel()
    ends = lengths.cumsum(dtype=starts.dtype)
    shifts = (starts.ravel() + lengths - ends).repeat(lengths)
    return np.add(shifts, np.arange(len(shifts), dtype=shifts.dtype), out=out)


def _sorted_rows(columns: Array, degrees: Array, n: int) -> Array:
    """The columns, all below ``n``, in rising order within each row of the given length.

    The row's number leads each key, so no key moves farther than the longest row. Then it is enough
    to sort pieces of twice that length, and again the pieces that lie across their borders.
    """
    kind = np.uint32 if len(degrees) * n < 2**32 else np.int64
    leading = (np.arange(len(degrees), dtype=kind) * n).repeat(degrees)
    half = int(degrees.max(initial=SHORT_ROW))
    pieces = len(columns) // (2 * half) + 1
    padded: Array = np.full((2 * pieces + 1) * half, np.iinfo(kind).max, dtype=kind)
    keys = padded[: len(columns)]
    np.add(leading, columns, out=keys, dtype=kind, casting="unsafe")
    padded[:-half].reshape(pieces, -1).sort()
    padded[half:].reshape(pieces, -1).sort()
    keys -= leading
    return keys
