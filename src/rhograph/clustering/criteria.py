"""Choosing among partitions without labels."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse
from sklearn.metrics import calinski_harabasz_score

from rhograph._types import Array
from rhograph.clustering.blocks import fit_blocks
from rhograph.errors import InputError
from rhograph.graphs.adjacency import row_indices, without_loops

CRITERIA = ("calinski-harabasz", "modularity", "likelihood")
MOST_DIMENSIONS = 64  # the likelihood looks at the leading principal components
type Score = Callable[[Array], float]


def best_partition(
    partitions: Sequence[Array], criterion: str, graph: sparse.csr_array, points: Array | None
) -> int:
    """The index of the first partition with the highest score."""
    if criterion == "auto" and points is None:
        score = _block_likelihood(graph)
    elif criterion == "modularity":
        score = _modularity(graph)
    elif points is None:
        raise InputError(f"the criterion {criterion!r} needs points; for a graph use modularity")
    elif criterion == "calinski-harabasz":
        score = _calinski_harabasz(points)
    else:
        score = _likelihood(points)
    first_places: dict[bytes, int] = {}
    for index, labels in enumerate(partitions):
        first_places.setdefault(labels.tobytes(), index)
    return max(first_places.values(), key=lambda index: score(partitions[index]))


def _block_likelihood(graph: sparse.csr_array) -> Score:
    symmetric = without_loops(graph + graph.T)
    return lambda labels: fit_blocks(symmetric, labels).likelihood


def _calinski_harabasz(points: Array) -> Score:
    def score(labels: Array) -> float:
        defined = 0 < labels.max() < len(labels) - 1
        return calinski_harabasz_score(points, labels) if defined else 0

    return score


def _modularity(graph: sparse.csr_array) -> Score:
    rows = row_indices(graph)
    share = graph.data / (graph.data.sum() or 1)

    def score(labels: Array) -> float:
        source = labels[rows]
        target = labels[graph.indices]
        leaving = np.bincount(source, share, len(labels))
        arriving = np.bincount(target, share, len(labels))
        return share[source == target].sum() - leaving @ arriving

    return score


def _likelihood(points: Array) -> Score:
    """One Gaussian a cluster, of any shape and size, where Calinski-Harabasz assumes equal balls.

    Each covariance is shrunk towards the data's, scaled to a cluster's share of the volume, with
    the weight of as many points as there are dimensions.
    """
    left, singular, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    white = left[:, singular > 1e-9 * singular[0]][:, :MOST_DIMENSIONS] * np.sqrt(len(points))
    white = np.ascontiguousarray(white)
    dim = white.shape[1]

    def score(labels: Array) -> float:
        if dim == 0:  # all points coincide
            return 0.0
        sizes = np.bincount(labels)
        sizes = sizes[sizes > 0]
        order = np.argsort(labels.astype(np.min_scalar_type(labels.max())), kind="stable")
        scatters = []
        for members in np.split(white.take(order, axis=0), sizes.cumsum()[:-1]):
            centred = members - np.ones(len(members)) @ members / len(members)
            scatters.append(centred.T @ centred)
        scatter = np.linalg.eigvalsh(scatters)
        spread = (scatter + dim / len(sizes) ** (2 / dim)) / (sizes[:, None] + dim)
        misfit = sizes[:, None] * np.log(spread) + scatter / spread
        return sizes @ np.log(sizes) - misfit.sum() / 2

    return score
