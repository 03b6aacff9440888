"""Candidate partitions of a given graph, whose sinks and fringes would mislead the plain walk."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import ArpackError, eigsh
from sklearn.preprocessing import normalize

from rhograph._types import Array
from rhograph.clustering.blocks import fit_blocks, membership, refined
from rhograph.clustering.kmeans import kmeans_in_turn
from rhograph.clustering.measures import Setting, walk_measures
from rhograph.clustering.partition import numbered
from rhograph.graphs.adjacency import without_loops
from rhograph.operators.generalized import generalized_weights
from rhograph.operators.shift import diagonal_minus, scaled
from rhograph.spectral.eigen import DENSE_UP_TO, smallest_eigenpairs

BACKWARD = 0.1  # the weight of a step against an arc, so that no node traps the walk
# Added to every degree, in mean degrees. More keeps eigenvectors off the fringes; less suits
# meshes and roads.
UNDIRECTED_REGULARIZERS = (0.0, 0.03, 0.1, 1.0)
DIRECTED_REGULARIZER = 0.03
VOTERS = 8
RESTARTS = 4
ROUGH = 1e-4  # the residual of a regularised eigenvector


def graph_candidates(
    graph: sparse.csr_array,
    n_clusters: int,
    steps: Sequence[int],
    exponents: Sequence[float],
    seed: int,
) -> tuple[dict[Setting, Array], list[Array]]:
    """The partition for each measure, and further ones: without directions, and a consensus."""
    arcs = _linked(graph)
    symmetric = arcs + arcs.T

    def split(rows: Array | sparse.csr_array) -> Array:
        labels = numbered(kmeans_in_turn(rows, n_clusters, seed, RESTARTS))
        return numbered(refined(symmetric, labels, seed))

    walkable = arcs.maximum(BACKWARD * arcs.T)
    by_measure = {}
    for setting, measure in walk_measures(walkable, steps, exponents).items():
        weights = generalized_weights(walkable, measure)
        by_measure[setting] = split(_embedding(weights, n_clusters, DIRECTED_REGULARIZER))
    undirected = [
        split(_embedding(symmetric, n_clusters, regularizer))
        for regularizer in UNDIRECTED_REGULARIZERS
    ]

    voters = [*undirected, *by_measure.values()]
    voters.sort(key=lambda labels: -fit_blocks(symmetric, labels).likelihood)
    votes = sparse.hstack([membership(labels) for labels in voters[:VOTERS]], format="csr")
    return by_measure, [*undirected, split(votes)]


def _linked(graph: sparse.csr_array) -> sparse.csr_array:
    """The arcs between distinct nodes, the heaviest weighing 1. Only a lone node has a loop."""
    arcs = without_loops(graph)
    lone = arcs.sum(axis=0) + arcs.sum(axis=1) == 0
    return arcs / (arcs.max() or 1) + sparse.diags_array(lone.astype(float), format="csr")


def _embedding(weights: sparse.csr_array, n_clusters: int, regularizer: float) -> Array:
    """The lowest eigenvectors of the regularised symmetric Laplacian, with rows of length 1."""
    degrees = weights.sum(axis=1)
    degrees = degrees + regularizer * degrees.mean()
    n = len(degrees)
    if regularizer and n > max(DENSE_UP_TO, 6 * n_clusters):
        # Regularising crowds the lowest eigenvalues of a mesh or a tree far from any known shift,
        # so exact vectors are dear there. Rough ones are as good a start for the refinement.
        scale = 1 / np.sqrt(degrees)
        lazy = scaled(weights, scale, scale) + sparse.eye_array(n, format="csr")
        basis = max(2 * n_clusters + 1, 32)
        with suppress(ArpackError):
            _, vectors = eigsh(lazy, n_clusters, which="LA", ncv=basis, tol=ROUGH, rng=0)
            return normalize(vectors)
    walk = scaled(weights, 1 / degrees, np.ones(n))
    _, vectors = smallest_eigenpairs(diagonal_minus(walk, 1.0), n_clusters, degrees)
    return normalize(vectors)
