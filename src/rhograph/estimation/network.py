"""The learned estimator: a small network that decides, node by node, how far to smooth."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy import sparse

from rhograph._slices import slices
from rhograph._types import Array, Tensor
from rhograph.estimation.degree import relative
from rhograph.estimation.features import Features, describe

CHUNK = 2**13  # nodes at a time
RESIDUAL_LAYERS = (1, 2)


def log_density[Values: (Array, Tensor)](
    weights: Mapping[str, Values], levels: Values, local: Values, overall: Values
) -> Values:
    """log ρ up to a constant, from ``Features`` with the nodes along the last axis but one.

    Written for NumPy arrays and torch tensors alike, so that training and use share it.
    The estimate is a sum of the gaps between successive levels, each with a gate between −1
    and 2: all gates at 1 give plain degree, and all at 0 a constant.
    """
    gaps = levels @ weights["gaps"]
    hidden = (4 * gaps) @ weights["from_gaps"] + levels @ weights["from_levels"]
    hidden = hidden + local @ weights["from_local"]
    context = (overall @ weights["from_overall"] + weights["context_bias"]).clip(min=0)
    hidden = (hidden + context @ weights["from_context"]).clip(min=0)
    for layer in RESIDUAL_LAYERS:
        update = hidden @ weights[f"weight{layer}"] + weights[f"bias{layer}"]
        hidden = hidden + update.clip(min=0)
    raw = hidden @ weights["to_gates"]
    bounded = raw / (1 + abs(raw))
    gates = 0.5 + 1.5 * bounded[..., 1:]
    return (gates * gaps).sum(-1) + bounded[..., 0]


def learned_density(adjacency: sparse.csr_array, weights: Path) -> Array:
    """The estimate for an undirected graph, from the weights in a safetensors file."""
    return density_from_features(describe(adjacency), weights)


def density_from_features(features: Features, weights: Path) -> Array:
    """``learned_density`` for a graph that is already described, which is most of the work."""
    stored = load_file(weights)
    nodes = features.levels.shape[1]
    logs = [
        log_density(stored, features.levels.T[part], features.local.T[part], features.overall)
        for part in slices(nodes, CHUNK)
    ]
    return relative(np.exp(np.concatenate(logs), dtype=np.float64))
