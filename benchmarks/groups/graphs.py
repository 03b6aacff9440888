"""From points to a symmetric CSR matrix, at mean degree 20.

Every side has one thread, but in the rows that say "all cores". The tree's search for pairs cannot
use more.
"""

import os
from dataclasses import replace
from functools import partial
from itertools import product
from unittest.mock import patch

import numpy as np
from harness import Case, same_matrix
from scipy import sparse
from scipy.spatial import cKDTree
from sklearn.neighbors import kneighbors_graph

import rhograph as rg
from rhograph.spaces.base import Euclidean
from rhograph.spaces.named import SPACES

ON_ALL_CORES = {f"radius_graph, {name}" for name in ("cube", "sphere", "circle, uneven, sorted")}


def with_tree(space, points, radius, **options):
    centres, reach = space.embed_balls(points, radius)
    tree = cKDTree(centres, boxsize=space.period, **options)
    pairs = tree.query_pairs(reach, output_type="ndarray")
    upper = sparse.csr_array((np.ones(len(pairs)), pairs.T), shape=(len(points),) * 2)
    return upper + upper.T


def radius_case(task, space, points, radius):
    """scikit-learn's radius_neighbors_graph is no peer: it is slower than either tree."""
    tree = partial(with_tree, space, points, radius)
    peers = {
        "cKDTree": tree,
        "cKDTree, unbalanced": partial(tree, balanced_tree=False, compact_nodes=False),
    }
    return Case(
        f"radius_graph, {task}",
        f"{len(points):,} nodes",
        partial(rg.radius_graph, points, radius, space),
        peers if space.concentric else {},
        nearly_same,
    )


def on_all_cores(case):
    def ours():
        with patch.dict(os.environ, OMP_NUM_THREADS=""):
            return case.ours()

    return replace(case, size=f"{case.size}, all cores", ours=ours)


def nearly_same(ours, theirs):
    """But for pairs at the radius to rounding, which rhograph joins."""
    return (ours != theirs).nnz <= 10


def shuffled(points):
    """Samples on a circle or an interval come sorted, which would spare rhograph its sort."""
    return np.random.default_rng(5).permutation(points)


def uneven_circle(n):
    """Nine times denser on one side, in no order and then sorted."""
    drawn = rg.sample_graph(rg.SineSeries([1, 4]), n, 20, seed=5)
    radius = float(drawn.radius)
    yield radius_case("circle, uneven", rg.Circle(), shuffled(drawn.points), radius)
    yield radius_case("circle, uneven, sorted", rg.Circle(), drawn.points, radius)


def plain_points(n):
    """In a cube, and in clumps of very different widths in the plane and in space."""
    rng = np.random.default_rng(5)
    clump = rng.integers(25, size=n)
    widths = np.geomspace(0.005, 0.1, 25)[clump, None]
    clumps = rng.random((25, 3))[clump] + widths * rng.normal(size=(n, 3))
    clouds = {"cube": rng.random((n, 3)), "clumps, 2-D": clumps[:, :2], "clumps, 3-D": clumps}
    for name, points in clouds.items():
        probes = cKDTree(points[:300])
        radii = np.geomspace(1e-4, 0.2, 200)
        degrees = probes.count_neighbors(cKDTree(points[300:]), radii) / probes.n
        yield radius_case(name, Euclidean(), points, np.interp(20, degrees, radii))


def cases(scratch):
    for case in on_one_core():
        yield case
        if case.task in ON_ALL_CORES and not case.size.startswith("2,000"):
            yield on_all_cores(case)


def on_one_core():
    for n in 2000, 200_000:
        yield from plain_points(n)
    for name, space in SPACES.items():
        for n in 2000, 1_000_000 if space.dim == 1 else 200_000:
            density, size = rg.random_density(space, "waves", 5), f"{n:,} nodes"
            drawn = rg.sample_graph(density, n, 20, seed=5)
            radius = float(drawn.radius)
            yield radius_case(name, space, shuffled(drawn.points), radius)
            if name == "circle":
                yield from uneven_circle(n)
            if name == "disk":
                radii = radius * np.where(np.arange(n) % 20, 1, 2.5)
                yield Case(
                    "radius_graph, hubs", size, partial(rg.radius_graph, drawn.points, radii)
                )
                yield Case(
                    "gaussian_graph", size, partial(rg.gaussian_graph, drawn.points, radius / 4)
                )
                yield Case("sample_graph", size, partial(rg.sample_graph, density, n, 20, seed=5))
    densities = rg.SineSeries([1, 2, -1]), rg.VonMises(2), rg.GeneralizedVonMises([0.5, 1, -0.5], 2)
    for density, n in product(densities, (2000, 1_000_000)):
        yield Case(f"{type(density).__name__}.sample", f"{n:,} points", partial(density.sample, n))
    for n, dim in (2000, 2), (200_000, 2), (10_000, 50):
        points = np.random.default_rng(5).normal(size=(n, dim))
        ours, peer = partial(rg.knn_graph, points, 10), partial(kneighbors_graph, points, 10)
        yield Case(
            "knn_graph", f"{n:,} nodes, d = {dim}", ours, {"scikit-learn": peer}, same_matrix
        )
