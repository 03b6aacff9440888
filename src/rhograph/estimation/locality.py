"""A symmetric matrix with its nodes in an order that makes many products with it quick."""

from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, reverse_cuthill_mckee

from rhograph._cores import cores, in_threads
from rhograph._types import Array
from rhograph.graphs.adjacency import entry_slices, unweighted

CACHED_NODES = 2**13  # near nodes, whose values stay in the cache in any order
LONGEST_ROWS = 500  # around a typical entry; SciPy's ordering takes the square of a hub's degree
THREAD_ENTRIES = 2**20  # the fewest that are worth a thread


class LocalMatrix:
    """Node ``order[i]`` of the given matrix is node i of this one, and ``rank`` is the inverse.

    Neighbours get near numbers, so they share the cache. Rows of equal length follow each other,
    so the processor foresees where each ends. A row keeps the order of its entries, and so a
    product is the given matrix's to the last bit.
    """

    def __init__(self, matrix: sparse.csr_array) -> None:
        n = matrix.shape[0]
        self.order = np.arange(n, dtype=np.int32)
        lengths = np.diff(matrix.indptr)
        if n > CACHED_NODES and np.square(lengths, dtype=float).sum() < LONGEST_ROWS * matrix.nnz:
            self.order = reverse_cuthill_mckee(matrix, symmetric_mode=True)
        stretch = np.arange(n) // CACHED_NODES
        self.order = self.order[np.lexsort((lengths[self.order], stretch))]
        self.rank = np.empty_like(self.order)
        self.rank[self.order] = np.arange(n)

        threads = max(1, min(cores(), matrix.nnz // THREAD_ENTRIES))
        bounds = np.linspace(0, n, threads + 1).astype(int)
        self.blocks = [matrix[self.order[start:stop]] for start, stop in pairwise(bounds)]
        for block in self.blocks:
            for entries in entry_slices(block):
                block.indices[entries] = self.rank.take(block.indices[entries])

    def __matmul__(self, values: Array) -> Array:
        if len(self.blocks) == 1:
            return self.blocks[0] @ values
        return np.concatenate(in_threads(lambda block: block @ values, self.blocks))

    def component_sizes(self) -> Array:
        """For each node, how many its component has."""
        indices = np.concatenate([block.indices for block in self.blocks])
        lengths = np.concatenate([[0], *(np.diff(block.indptr) for block in self.blocks)])
        pattern = unweighted(indices, lengths.cumsum())
        component = connected_components(pattern, connection="strong")[1]
        return np.bincount(component)[component]
