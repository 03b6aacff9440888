"""What the learned estimator sees of a graph: its degrees, smoothed over many scales."""

from dataclasses import dataclass
from functools import cache
from math import comb

import numpy as np
from scipy import sparse

from rhograph._types import Array
from rhograph.estimation.locality import LocalMatrix
from rhograph.graphs.adjacency import with_loops, with_values, without_loops

STEPS = [2**power for power in range(11)]  # of the walk
TERMS = 120  # of Chebyshev's series for x^1024, which is then right to 2e-4
LARGEST_SIZE = 20_000  # nodes; larger graphs and components look alike to a walk of 1024 steps


@dataclass(frozen=True)
class Features:
    """``levels`` has the log degree after 0, 1, 2, 4 … steps, relative to its mean.

    ``levels`` and ``local`` have one column a node. ``overall`` describes the whole graph.
    """

    levels: Array
    local: Array
    overall: Array


def describe(adjacency: sparse.csr_array) -> Features:
    """The features of an undirected graph, in 125 sparse products."""
    edges = without_loops(adjacency)
    # Scaled like this, weights count as edges do: their sum has its own size as its variance.
    weights = edges.data / edges.data.max(initial=0)
    weights *= weights.sum() / max(weights @ weights, 1)
    loops = LocalMatrix(with_loops(with_values(edges, weights)).astype(np.float32))
    del weights
    size = np.minimum(loops.component_sizes(), LARGEST_SIZE)
    n = len(size)
    degree = loops @ np.ones(n, dtype=np.float32)
    volume = loops @ (1 / degree)

    def walk(values: Array) -> Array:
        """One step of the walk that is corrected by degree, and so spreads evenly in space."""
        return loops @ (values / degree) / volume

    series = _power_series()
    levels = np.vstack([degree, np.outer(series[:, 0], degree)])
    before = degree
    term = walk(degree)
    for coefficients in series.T[1:]:
        for scale in np.flatnonzero(np.abs(coefficients) > 1e-6):
            levels[scale + 1] += coefficients[scale] * term
        following = 2 * walk(term) - before
        before = term
        term = following
    np.log(levels.clip(min=1, out=levels), out=levels)

    rough = walk(np.abs(levels[0] - levels[1]))
    local = np.array(
        [
            1 / np.sqrt(degree),
            np.log(size, dtype=np.float32) / 5 - 1,
            3 * np.log(volume),  # below 0 at a boundary, above at a hub
            5 * np.log(walk(volume)),
            3 * (np.log(loops @ degree / degree) - levels[1]),
            5 * rough,
            5 * walk(rough),
        ]
    )
    levels = levels.take(loops.rank, axis=1)
    local = local.take(loops.rank, axis=1)
    mean = levels.mean(axis=1, dtype=np.float64)
    levels -= np.float32(mean[3])
    gaps = (levels[i] - levels[i + 1] for i in range(len(STEPS)))
    spreads = [[_spread(gap), np.abs(gap).mean(dtype=np.float64)] for gap in gaps]
    overall = np.r_[
        np.log(np.ravel(spreads) + 2e-3) / 2 + 1.5,
        np.log([_spread(level) + 1e-2 for level in levels]) + 1,
        local.mean(axis=1, dtype=np.float64),
        mean[0] - 3,
        np.log(min(n, LARGEST_SIZE)) / 2 - 4,
    ]
    return Features(levels, local, overall.astype(np.float32))


@cache
def _power_series() -> Array:
    """x^t = Σ_k p_k T_k(x), with p_k the chance that t coin tosses end k away from even."""
    series = np.zeros((len(STEPS), TERMS))
    for row, t in zip(series, STEPS, strict=True):
        for k in range(t % 2, min(t + 1, TERMS), 2):
            row[k] = (2 if k else 1) * comb(t, (t - k) // 2) / 2**t
    return (series / series.sum(axis=1, keepdims=True)).astype(np.float32)


def _spread(values: Array) -> float:
    return float(values.std(dtype=np.float64))
