"""Features for a graph that has none."""

import numpy as np
from scipy import sparse

from rhograph.operators.shift import shift_operator

STEPS = (2, 8, 48)
WIDTH = 32


def structural_features(adjacency: sparse.csr_array) -> sparse.csr_array:
    """Seeded noise after 2, 8 and 48 steps of the walk: nodes that are close get similar rows."""
    walk = shift_operator(adjacency, normalization="rw").astype(np.float32)
    x = np.random.default_rng(0).standard_normal((walk.shape[0], WIDTH), np.float32)
    kept = []
    for step in range(1, STEPS[-1] + 1):
        x = walk @ x
        if step in STEPS:
            centred = x - x.mean(axis=0)
            kept.append(centred / np.linalg.norm(centred, axis=1, keepdims=True).clip(1e-5))
    return sparse.csr_array(np.hstack(kept))


def are_structural(features: sparse.csr_array, adjacency: sparse.csr_array) -> bool:
    """Whether these features were made from this graph's edges."""
    if features.shape[1] != len(STEPS) * WIDTH:
        return False
    return bool(abs(features - structural_features(adjacency)).max() < 1e-5)
