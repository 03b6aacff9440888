"""What the estimator for bare arcs sees of a balanced kNN graph, at its nodes and on its edges."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from rhograph._cores import in_threads
from rhograph._types import Array
from rhograph.estimation.balance import Balance
from rhograph.graphs.adjacency import row_indices, with_values

STEEPEST = 3.0  # larger rises of the potential all look alike
ROWS_AT_ONCE = 2**15


class ArcFeatures:
    """The signs of density in a kNN graph, beyond its potential.

    On each edge, ``shared`` is the share of neighbours that its ends have in common, and ``drift``
    the surplus of two-step paths from i to j over those back, for each neighbour.
    """

    def __init__(self, arcs: sparse.csr_array, balanced: Balance, dimension: float) -> None:
        self.arcs = arcs
        self.balanced = balanced
        self.dimension = dimension
        self.listed = np.diff(arcs.indptr).clip(min=1)
        self.neighbors = float(np.median(self.listed))
        single = arcs.astype(np.float32)
        pairs = with_values(balanced.flow, np.ones(balanced.flow.nnz, dtype=np.float32))
        paths = with_values(pairs, _product_at(single, single, pairs))
        self.drift = (paths.data - paths.T.tocsr().data) / self.neighbors
        self.shared = (_product_at(single, single.T.tocsr(), pairs) / self.neighbors).clip(max=1)

    def at_nodes(self) -> Array:
        """One row a node: how the potential, the in-degree and the overlap vary around it."""
        levels = [self.balanced.potential]
        for _ in range(6):
            levels.append(self._around(levels[-1]))
        variance = self._around(levels[0] ** 2) - levels[1] ** 2
        spread = np.sqrt(variance.clip(min=0))
        direction = self.balanced.direction.data
        one_way = self._total(direction > 0)
        popularity = np.log((self.arcs.sum(axis=0) + 2) / (self.listed + 2))
        overlap = self._total(self.shared * (direction >= 0))
        flow = self._total(self.balanced.flow.data).clip(min=1e-4)

        signs = [
            3 * (levels[1] - levels[0]),
            6 * (levels[2] - levels[1]),
            6 * (levels[4] - levels[2]),
            9 * (levels[6] - levels[4]),
            np.log(flow / 2),
            8 * self._total(self.shared * (direction > 0)),
            8 * self._total(self.shared * (direction < 0)),
            8 * self._total(self.drift),
            8 * self._total(self.shared**2 * (direction >= 0)) - 3,
        ]
        for local in 5 * spread - 1, 2 * popularity, 4 * one_way - 1, 5 * overlap - 2.5:
            nearby = self._around(local)
            signs += [local, nearby, self._around(self._around(nearby))]
        overall = [
            np.log(self.dimension / 3),
            np.log(self.neighbors / 15),
            np.log(spread.mean() + 0.02) + 1.5,
            np.log(one_way.mean() + 0.02) + 1.5,
        ]
        signs += [np.full(len(spread), value) for value in overall]
        return np.arcsinh(np.array(signs, dtype=np.float32)).T

    def on_edges(self) -> Iterator[sparse.csr_array]:
        """Antisymmetric signs of how much the density rises along each edge, times its flow."""
        flow = self.balanced.flow
        potential = self.balanced.potential
        direction = self.balanced.direction.data
        rise = potential[flow.indices] - potential[row_indices(flow)]
        closeness = 3 * self.shared - 1.2
        yield with_values(flow, flow.data * rise)
        yield with_values(flow, flow.data * rise * np.abs(rise).clip(max=STEEPEST))
        yield with_values(flow, flow.data * rise * closeness)
        yield with_values(flow, flow.data * direction)
        yield with_values(flow, flow.data * direction * closeness)
        yield with_values(flow, flow.data * self.drift.clip(-1, 1))

    def _around(self, values: Array) -> Array:
        """The mean over each node's neighbours."""
        return self.arcs @ values / self.listed

    def _total(self, on_edges: Array) -> Array:
        """The sum over each node's edges, for each neighbour that it lists."""
        return with_values(self.balanced.flow, on_edges).sum(axis=1) / self.listed


def _product_at(left: sparse.csr_array, right: sparse.csr_array, pairs: sparse.csr_array) -> Array:
    """The entries of left·right where the 0/1 matrix ``pairs`` has its own."""

    def part(start: int) -> Array:
        rows = slice(start, start + ROWS_AT_ONCE)
        wanted = pairs[rows]
        found = (left[rows] @ right).multiply(wanted)
        found.sort_indices()
        return (found + wanted).data - 1  # the sum stores the zeros too

    return np.concatenate(in_threads(part, range(0, left.shape[0], ROWS_AT_ONCE)))
