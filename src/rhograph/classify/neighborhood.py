"""What a node's surroundings say of it: their labels, their features and their shape."""

import numpy as np
from scipy import sparse

from rhograph._types import Array
from rhograph.datasets.dataset import Dataset, row_normalized
from rhograph.graphs.adjacency import without_loops

ROUNDING = 1e-12  # what may be left of a share when an equal one is taken off


def neighbor_mean(operator: sparse.csr_array) -> sparse.csr_array:
    """The matrix that averages over each node's neighbours, as the operator weighs them."""
    return row_normalized(without_loops(operator))


def training_labels(data: Dataset) -> Array:
    """One row a node, with a 1 at its class if it is a training node."""
    nodes = data.nodes("train")
    known = np.zeros((len(data.labels), len(data.classes)), dtype=np.float32)
    known[nodes, data.labels[nodes]] = 1
    return known


def label_shares(data: Dataset, mean: sparse.csr_array) -> Array:
    """The share of each class among the training nodes one step away, and two steps away.

    No row depends on its own node's label, so a model can learn from the training nodes' rows
    what holds for the others.
    """
    mean = mean.astype(float)
    known = training_labels(data).astype(float)
    near = mean @ known
    back_home = mean.multiply(mean.T).sum(axis=1)
    far = mean @ near - back_home[:, None] * known
    far[far < ROUNDING] = 0
    return np.hstack([shares(near), shares(far)], dtype=np.float32)


def shares(rows: Array) -> Array:
    """Divide each row by its sum. A row of zeros stays."""
    totals = rows.sum(axis=1, keepdims=True)
    return rows / np.where(totals > 0, totals, 1)


def with_neighbors(values: Array, mean: sparse.csr_array) -> Array:
    """Put beside each node's values their means one and two steps away."""
    near = mean @ values
    return np.hstack([values, near, mean @ near])


def local_shape(data: Dataset) -> Array:
    """Each node's log degree, clustering coefficient and log number of features."""
    edges = without_loops(data.adjacency)
    degrees = np.diff(edges.indptr)
    pairs = degrees * (degrees - 1.0) / 2
    clustering = triangles(edges) / pairs.clip(min=1)
    described = np.diff(data.features.indptr)
    return np.column_stack([np.log1p(degrees), clustering, np.log1p(described)])


def extremes(values: Array, mean: sparse.csr_array) -> Array:
    """The largest and the smallest of the neighbours' values; a lone node's own."""
    has_neighbors = np.diff(mean.indptr) > 0
    starts = mean.indptr[:-1][has_neighbors]
    at_neighbors = values[mean.indices]
    largest = values.copy()
    smallest = values.copy()
    largest[has_neighbors] = np.maximum.reduceat(at_neighbors, starts)
    smallest[has_neighbors] = np.minimum.reduceat(at_neighbors, starts)
    return np.hstack([largest, smallest])


def triangles(edges: sparse.csr_array) -> Array:
    """Count the triangles at each node of an undirected graph without loops.

    Each edge is turned towards its busier end, so that a hub never multiplies its neighbours.
    """
    rank = np.diff(edges.indptr).argsort(kind="stable").argsort()
    source, target = edges.nonzero()
    rising = rank[source] < rank[target]
    ones = np.ones(rising.sum(), dtype=np.float32)
    up = sparse.csr_array((ones, (source[rising], target[rising])), edges.shape)
    lowest_to_highest = (up @ up).multiply(up)
    middle_to_highest = (up.T @ up).multiply(up)
    at_ends = lowest_to_highest.sum(axis=0) + lowest_to_highest.sum(axis=1)
    return at_ends + middle_to_highest.sum(axis=1)


def standardized(table: Array) -> Array:
    """Give each column mean 0 and deviation 1. One that is constant but for rounding becomes 0."""
    mean = table.mean(axis=0, dtype=float)
    centred = table - mean
    deviation = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(table))
    centred *= np.divide(1, deviation, out=np.zeros_like(mean), where=deviation > 1e-6 * abs(mean))
    return centred.astype(np.float32)
