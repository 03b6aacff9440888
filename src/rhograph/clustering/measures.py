"""The measures on the nodes that generalised spectral clustering tries."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from scipy import sparse

from rhograph._types import Array
from rhograph.operators.generalized import transition_matrix

type Setting = tuple[int, float]
LEAST_MEASURE = 1e-8  # of the mean; keeps a node that the walk has left in its component


def walk_measures(
    graph: sparse.csr_array, steps: Sequence[int], exponents: Sequence[float]
) -> dict[Setting, Array]:
    """ν = ((Pᵀ)ᵗ·1)^α for each (t, α). For t = 0 every α gives the same, so one is kept."""
    backward = transition_matrix(graph).T
    mass = np.ones(graph.shape[0])
    masses = {}
    for t in range(max(steps) + 1):
        if t in steps:
            masses[t] = mass
        mass = backward @ mass
    return {
        (t, alpha): np.maximum(masses[t] ** alpha, LEAST_MEASURE)
        for t, alpha in product(steps, exponents)
        if t or alpha == exponents[0]
    }
