"""From a symmetric graph to a partition."""

import numpy as np
from scipy import sparse

from rhograph._types import Array
from rhograph.clustering.kmeans import kmeans
from rhograph.operators.shift import diagonal_minus, scaled
from rhograph.spectral.eigen import smallest_eigenpairs


def partition(weights: sparse.csr_array, n_clusters: int, seed: int = 0) -> Array:
    """k-means on the lowest eigenvectors of the walk on a symmetric graph.

    With at least ``n_clusters`` components, no component is split.
    """
    count, component = sparse.csgraph.connected_components(weights, connection="strong")
    if count >= n_clusters:
        return np.minimum(component, n_clusters - 1)
    return kmeans(walk_modes(weights, n_clusters), n_clusters, seed)


def walk_modes(weights: sparse.csr_array, count: int) -> Array:
    """The slowest modes of the walk on a symmetric graph, orthonormal for its degrees."""
    degrees = weights.sum(axis=1)
    masses = np.where(degrees > 0, degrees, 1)
    walk = scaled(weights, 1 / masses, np.ones(len(masses)))
    return smallest_eigenpairs(diagonal_minus(walk, degrees > 0), count, masses)[1]


def numbered(labels: Array) -> Array:
    """The same partition, with clusters numbered from 0 in order of first appearance."""
    first = np.full(labels.max() + 1, len(labels))
    np.minimum.at(first, labels, np.arange(len(labels)))
    return first.argsort().argsort()[labels]
