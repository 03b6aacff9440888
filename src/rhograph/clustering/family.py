"""The partitions for many measures on one graph, which share the work of finding eigenvectors.

The most and the least even measure, the anchors, are solved exactly. Each other takes the best
approximations to its modes within the span of theirs, and starts k-means from their partitions.
"""

from collections.abc import Sequence

import numpy as np
from scipy import linalg, sparse

from rhograph._types import Array
from rhograph.clustering.kmeans import batches, kmeans, kmeans_from
from rhograph.clustering.partition import walk_modes
from rhograph.operators.generalized import generalized_weights, transition_matrix

SPARE_MODES = 3  # of each anchor, since another measure may rank its modes otherwise
SHARED = 1e-6  # modes that differ by less count as one
RIDGE = 1e-14  # keeps a very uneven measure's inner product definite


def family_partitions(
    graph: sparse.csr_array, measures: Sequence[Array], n_clusters: int, seed: int
) -> list[Array]:
    """The partition of a graph with fewer components than clusters, for each positive measure."""
    n = graph.shape[0]
    unevenness = np.log(measures).var(axis=1)
    anchors = np.unique([unevenness.argmin(), unevenness.argmax()])
    count = min(n, n_clusters + SPARE_MODES)
    modes = [walk_modes(generalized_weights(graph, measures[i]), count) for i in anchors]
    exact = np.array([kmeans(own[:, :n_clusters], n_clusters, seed) for own in modes])
    starts = (exact[:, None] == np.arange(n_clusters)[:, None]).astype(float)

    walk = transition_matrix(graph)
    stacked = np.hstack(modes)
    basis = linalg.orth(stacked / np.linalg.norm(stacked, axis=0), SHARED).T
    rotations = _best_rotations(basis, walk, np.array(measures), n_clusters)
    partitions: list[Array] = []
    for batch in batches(len(measures), n * n_clusters):
        partitions.extend(kmeans_from(rotations[batch] @ basis, starts))
    for anchor, labels in zip(anchors, exact, strict=True):
        partitions[anchor] = labels
    return partitions


def _best_rotations(basis: Array, walk: sparse.csr_array, measures: Array, count: int) -> Array:
    """For each measure, the combinations of the basis's rows that are nearest its slowest modes.

    This is Rayleigh-Ritz for the weights diag(ν)·P + Pᵀ·diag(ν) against their degrees ν + Pᵀ·ν.
    """
    stepped = walk @ basis.T
    degrees = measures + measures @ walk
    flows = np.array([(basis * measure) @ stepped for measure in measures])
    weighted_bases = (basis * root for root in np.sqrt(degrees))
    masses = np.array([weighted @ weighted.T for weighted in weighted_bases])
    masses += RIDGE * masses.trace(axis1=1, axis2=2)[:, None, None] * np.eye(len(basis))
    whitening = np.linalg.inv(np.linalg.cholesky(masses))
    axes = np.linalg.eigh(whitening @ (flows + flows.mT) @ whitening.mT)[1]
    return axes[:, :, -count:].mT @ whitening
