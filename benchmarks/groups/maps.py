"""Maps from the bare arcs of a 15-NN graph. One thread on every side."""

from functools import partial

import numpy as np
from harness import Case
from scipy import sparse
from scipy.spatial import procrustes
from sklearn.manifold import Isomap
from sklearn.neighbors import kneighbors_graph

import rhograph as rg


def places(n):
    """Clumps of many widths on an even background, in no order, and their arcs."""
    rng = np.random.default_rng(7)
    centres = rng.random((25, 2))
    widths = np.exp(rng.uniform(np.log(0.015), np.log(0.12), 25))
    clump = rng.integers(25, size=n)
    points = centres[clump] + widths[clump, None] * rng.normal(size=(n, 2))
    even = rng.random(n) < 0.3
    points[even] = rng.random((even.sum(), 2))
    return points, kneighbors_graph(points, 15)


def isomap(arcs):
    """Isomap on hop counts: every arc has length 1, and so lies within the radius."""
    hops = sparse.csr_matrix(arcs)
    model = Isomap(n_neighbors=None, radius=1.5, metric="precomputed", path_method="D")
    return model.fit_transform(hops)


def is_closer(points, ours, theirs):
    """Our error must be under a fifth of the peer's; the disparity is its square."""
    return procrustes(points, ours)[2] < procrustes(points, theirs)[2] / 25


def cases(scratch):
    for n in 1000, 10_000:
        points, arcs = places(n)
        peers = {"scikit-learn Isomap": partial(isomap, arcs)}
        ours = partial(rg.embed, arcs)
        yield Case("embed", f"{n:,} nodes", ours, peers, partial(is_closer, points))
    for n in 1000, 100_000:
        points, arcs = places(n)
        yield Case("map_fit", f"{n:,} nodes", partial(rg.map_fit, arcs, points))
