"""The small network that corrects the potential of a balanced kNN graph."""

from collections.abc import Iterable, Mapping

import numpy as np
from scipy import sparse

from rhograph._types import Array, Tensor

BACKFLOW = 0.01  # the weights were fitted for this


def node_outputs[Values: (Array, Tensor)](
    weights: Mapping[str, Values], features: Values
) -> Values:
    """For each node a shift of its log density, then a gate for each term of ``on_edges``.

    Written for NumPy arrays and torch tensors alike, so that fitting and use share it.
    """
    hidden = (features @ weights["first"] + weights["first_bias"]).clip(min=0)
    hidden = hidden + (hidden @ weights["second"] + weights["second_bias"]).clip(min=0)
    raw = hidden @ weights["last"] + features @ weights["direct"]
    return raw / (1 + abs(raw) / 3)


def sources(terms: Iterable[sparse.csr_array], gates: Array) -> Array:
    """The net rise into each node, where an edge weighs each term by the gates of both ends."""
    total = np.zeros(len(gates))
    for term, gate in zip(terms, gates.T, strict=True):
        total -= gate * term.sum(axis=1) + term @ gate
    return total / 4


def first_order(dimension: float) -> float:
    """The factor from the potential to log ρ, where the density varies slowly."""
    return 2 * dimension / (dimension + 2)
