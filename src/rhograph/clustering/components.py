"""Which components of a graph are worth a cluster, and where the others go."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.metrics import pairwise_distances_argmin

from rhograph._types import Array

# The least size of a component that counts, as a share of the mean cluster's. Points that lie far
# from the rest are evidence of a cluster, where a graph's fragments are mostly gaps in the data.
LEAST_SHARE_IN_A_GRAPH = 0.25
LEAST_SHARE_OF_POINTS = 0.05


def find_strays(graph: sparse.csr_array, n_clusters: int, least_share: float) -> Array:
    """A mask of the nodes whose component gets no cluster of its own.

    Components count from the largest down, at most ``n_clusters`` of them, while each has
    ``least_share`` of the mean cluster that it and the larger ones would give.
    """
    component = connected_components(graph, directed=False)[1]
    sizes = np.bincount(component)
    largest = np.argsort(-sizes, kind="stable")[:n_clusters]
    mean_cluster = np.cumsum(sizes[largest]) / n_clusters
    counted = largest[sizes[largest] >= least_share * mean_cluster]
    return ~np.isin(component, counted)


def with_strays(partitions: Sequence[Array], strays: Array, points: Array | None) -> Array:
    """Each partition as a row of labels for all nodes, from those of the nodes that are no strays.

    A stray point joins the cluster of the nearest other point. Nothing ties a graph's strays to any
    cluster, so they all join one: the largest, which they dilute least; or, if they are as many as
    the mean cluster, the smallest, which then stands for them.
    """
    complete = np.empty((len(partitions), len(strays)), dtype=np.intp)
    complete[:, ~strays] = partitions
    if points is None:
        for labels in complete:
            sizes = np.bincount(labels[~strays])
            labels[strays] = sizes.argmax() if strays.sum() < sizes.mean() else sizes.argmin()
    else:
        nearest = pairwise_distances_argmin(points[strays], points[~strays])
        complete[:, strays] = complete[:, np.flatnonzero(~strays)[nearest]]
    return complete
