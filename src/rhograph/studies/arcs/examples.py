"""kNN graphs of synthetic clouds, with what the network sees and what it should give."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import cKDTree
from sklearn.neighbors import NearestNeighbors

from rhograph._types import Array
from rhograph.estimation import arc_network
from rhograph.estimation.arc_features import ArcFeatures
from rhograph.estimation.balance import Balance, balance
from rhograph.estimation.kind import estimate_dimension
from rhograph.estimation.potential import LaplacianSolver
from rhograph.graphs.adjacency import from_arcs
from rhograph.studies.arcs import clouds

type Family = Callable[[np.random.Generator, int, int], clouds.Cloud]
DIMENSIONS: dict[Family, list[int]] = {
    clouds.mixture: [1, 2, 2, 2, 3, 3, 4, 4, 5, 5, 6, 8],
    clouds.waves: [1, 2, 2, 3, 4, 5],
    clouds.settlements: [2] * 12 + [3],
    clouds.classes: [6, 8, 10, 10, 10, 20],
}
HELD_OUT = 3  # further points for each node, where they stand in for the true density
NEIGHBORS = [4, 7, 10, 15, 15, 15, 15, 20, 30]


@dataclass(frozen=True)
class Example:
    """A balanced kNN graph, its nodes' features and components, and the log density to aim at."""

    balanced: Balance
    dimension: float
    features: Array
    terms: list[sparse.csr_array]
    component: Array
    target: Array


def draw_example(seed: int) -> Example:
    """One cloud of any family, dimension and size, with any number of neighbours."""
    rng = np.random.default_rng(seed)
    choices = [(family, dim) for family, dims in DIMENSIONS.items() for dim in dims]
    family, dim = choices[seed % len(choices)]
    n = int(np.exp(rng.uniform(np.log(350), np.log(4000 if dim < 4 else 2000))))
    neighbors = int(rng.choice(NEIGHBORS))
    cloud = family(rng, n * (1 + HELD_OUT if family is clouds.classes else 1), dim)
    tree = cKDTree(cloud.points[:n], boxsize=cloud.period)
    distances, found = tree.query(cloud.points[:n], range(2, neighbors + 2))
    arcs = from_arcs(np.repeat(np.arange(n), neighbors), found.ravel(), n)
    dimension = float(np.nan_to_num(estimate_dimension(arcs), nan=dim))
    balanced = balance(arcs, arc_network.BACKFLOW, LaplacianSolver(dimension))
    seen = ArcFeatures(arcs, balanced, dimension)
    component = connected_components(arcs, directed=False)[1]
    target = _target(cloud, distances)
    return Example(balanced, dimension, seen.at_nodes(), list(seen.on_edges()), component, target)


def _target(cloud: clouds.Cloud, distances: Array) -> Array:
    """The true log density, or the kNN-distance estimate, from held-out points if there are any.

    In the plane the truth counts only a little. Places have detail at every scale, which smoothing
    loses, and an integral gains from weights that follow the sample's own noise.
    """
    n, neighbors = distances.shape
    dim = cloud.points.shape[1]
    radius = distances[:, -1]
    if len(cloud.points) > n:
        intrinsic = 1 / np.log(radius[:, None] / distances[:, :-1]).mean()
        others = NearestNeighbors(n_neighbors=HELD_OUT * neighbors, algorithm="brute")
        radius = others.fit(cloud.points[n:]).kneighbors(cloud.points[:n])[0][:, -1]
        return -intrinsic * np.log(radius)
    if cloud.log_density is None:
        return -dim * np.log(radius)
    trust = 0.25 if dim == 2 else 1.0
    return trust * cloud.log_density - (1 - trust) * dim * np.log(radius)
