"""A degree-corrected block model: how well a partition fits it, and moves that improve the fit.

Two nodes are joined in proportion to the product of their degrees, at one rate inside each cluster
and one common, lower rate between clusters. Cutting off a few nodes explains few edges, so unlike
a normalised cut the model has no liking for fringes; unlike modularity, none for equal sizes.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from rhograph._types import Array

MOST_ROUNDS = 30
TINY = 1e-12


@dataclass(frozen=True)
class BlockModel:
    """Each cluster's share of the degrees, the rates, and the log-likelihood per unit of weight."""

    volumes: Array
    inner_rates: Array
    outer_rate: float
    likelihood: float


def fit_blocks(graph: sparse.csr_array, labels: Array) -> BlockModel:
    """The model of a symmetric graph with these clusters."""
    shares = graph / (graph.data.sum() or 1)
    return _fitted(_links(shares, labels), shares.sum(axis=1), labels)


def _links(shares: sparse.csr_array, labels: Array) -> Array:
    """The weight from each node to each cluster."""
    clusters = labels.astype(shares.indices.dtype).take(shares.indices)
    shape = (len(labels), labels.max() + 1)
    return sparse.csr_array((shares.data, clusters, shares.indptr), shape).toarray()


def _fitted(links: Array, degrees: Array, labels: Array) -> BlockModel:
    volumes = np.bincount(labels, degrees)
    inside = np.bincount(labels, links[np.arange(len(labels)), labels])
    between = max(1 - inside.sum(), TINY)
    outer_rate = between / max(1 - float(volumes @ volumes), TINY)
    inner_rates = inside / np.maximum(volumes**2, TINY**2)
    likelihood = xlogy(inside, inner_rates).sum() + xlogy(between, outer_rate)
    if inside.sum() < volumes @ volumes:  # such a fit is to sides that avoid themselves
        likelihood = -likelihood
    return BlockModel(volumes, np.maximum(inner_rates, outer_rate), outer_rate, likelihood)


def membership(labels: Array) -> sparse.csr_array:
    """A row for each node, with a 1 in the column of its cluster."""
    starts = np.arange(len(labels) + 1, dtype=np.int32)
    return sparse.csr_array((np.ones(len(labels)), labels.astype(np.int32), starts))


def refined(graph: sparse.csr_array, labels: Array, seed: int) -> Array:
    """The best partition met while nodes move to their likeliest cluster. None is left empty."""
    rng = np.random.default_rng(seed)
    shares = graph / graph.sum()
    degrees = shares.sum(axis=1)
    links = _links(shares, labels)
    model = _fitted(links, degrees, labels)
    best_labels = labels
    best_likelihood = model.likelihood
    for _ in range(MOST_ROUNDS):
        targets, gains = _best_moves(links, degrees, labels, model)
        moving = gains > 0
        moving[_anchors(labels, gains)] = False
        if not moving.any():
            break
        moving &= rng.random(len(labels)) < 0.5  # or two neighbours would swap for ever
        labels = np.where(moving, targets, labels)
        links = _links(shares, labels)
        model = _fitted(links, degrees, labels)
        if model.likelihood > best_likelihood:
            best_labels = labels
            best_likelihood = model.likelihood
    return best_labels


def _best_moves(
    links: Array, degrees: Array, labels: Array, model: BlockModel
) -> tuple[Array, Array]:
    """Each node's likeliest cluster, and what moving there alone would gain."""
    nodes = np.arange(len(labels))
    excess_rates = model.inner_rates - model.outer_rate
    scores = links * np.log(model.inner_rates / model.outer_rate)
    scores -= np.outer(degrees, model.volumes * excess_rates)
    scores[nodes, labels] += degrees**2 * excess_rates[labels]  # no edge to itself is expected
    targets = scores.argmax(axis=1)
    return targets, scores[nodes, targets] - scores[nodes, labels]


def _anchors(labels: Array, gains: Array) -> Array:
    """In each cluster, the node with least to gain from leaving."""
    least = np.full(labels.max() + 1, np.inf)
    np.minimum.at(least, labels, gains)
    tied = np.flatnonzero(gains == least[labels])
    return tied[np.unique(labels[tied], return_index=True)[1]]
