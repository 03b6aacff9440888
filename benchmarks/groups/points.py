"""The density of points. The peer is one fixed neighbourhood, so it is less accurate."""

from functools import partial

import numpy as np
from harness import Case
from scipy.spatial import cKDTree

import rhograph as rg

NEIGHBORS = 64


def by_distance(points):
    radius = cKDTree(points).query(points, [NEIGHBORS + 1])[0][:, 0]
    return radius ** -points.shape[1]


def no_worse(truth, ours, theirs):
    return rg.density_error(ours, truth) < rg.density_error(theirs, truth)


def cases(scratch):
    for n, dim in (2000, 2), (100_000, 2), (10_000, 6):
        points = np.random.default_rng(5).normal(size=(n, dim))
        truth = np.exp(-np.sum(points**2, axis=1) / 2)
        peers = {"cKDTree, 64th neighbour": partial(by_distance, points)}
        ours = partial(rg.point_density, points)
        yield Case(
            "point_density", f"{n:,} points, d = {dim}", ours, peers, partial(no_worse, truth)
        )
