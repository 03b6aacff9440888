"""k-means for many runs at once. On a few eigenvectors, starting one run costs more than its work.

Coordinates have the shape (runs, dimensions, points), or 1 in place of runs if these share them.
"""

import warnings

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from rhograph._types import Array

RESTARTS = 10
FEW_CLUSTERS = 10  # with more, a run is long enough for scikit-learn to be faster
MOST_STEPS = 300
SETTLED = 1e-4  # the centres' squared move, over the variance of a coordinate
BATCH = 500_000  # distances held at once


def kmeans(vectors: Array, n_clusters: int, seed: int = 0) -> Array:
    """The labels of the rows in the best of some runs, from greedy k-means++ starts."""
    if n_clusters > FEW_CLUSTERS:
        return kmeans_in_turn(vectors, n_clusters, seed, RESTARTS)
    rng = np.random.default_rng(seed)
    coordinates = standardized(vectors.T[None])
    results = []
    for runs in batches(RESTARTS, len(vectors) * n_clusters):
        centres = _spread_centres(coordinates[0], n_clusters, len(runs), rng)
        labels, inertias = lloyd(coordinates, centres)
        results.append((inertias.min(), labels[inertias.argmin()]))
    return min(results, key=lambda result: result[0])[1]


def kmeans_in_turn(
    rows: Array | sparse.csr_array, n_clusters: int, seed: int, restarts: int
) -> Array:
    """The labels of the rows, which may be sparse, in the best of some runs by scikit-learn."""
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # equal rows
        return KMeans(n_clusters, n_init=restarts, random_state=seed).fit_predict(rows)


def kmeans_from(coordinates: Array, starts: Array) -> Array:
    """The labels for each set of coordinates, from the tightest of some partitions as the start.

    The partitions are indicators, of shape (starts, clusters, points).
    """
    coordinates = standardized(coordinates)
    sizes = np.maximum(starts.sum(axis=2, keepdims=True), 1)
    sums = starts.reshape(-1, starts.shape[2]) @ coordinates.mT
    centres = sums.reshape(len(coordinates), *starts.shape[:2], -1) / sizes
    tightest = (sizes * centres**2).sum(axis=(2, 3)).argmax(axis=1)
    return lloyd(coordinates, centres[np.arange(len(centres)), tightest])[0]


def batches(runs: int, distances: int) -> list[Array]:
    """The numbers of the runs, in groups whose distances fit the processor's cache."""
    count = min(runs, 1 + runs * distances // BATCH)
    return np.array_split(np.arange(runs), count)


def standardized(coordinates: Array) -> Array:
    """Each set centred, and scaled as a whole to a mean square of 1."""
    centred = np.array(coordinates, order="C")
    centred -= centred.mean(axis=2, keepdims=True)
    squares = np.einsum("rdn,rdn->r", centred, centred) / centred[0].size
    centred /= np.sqrt(np.where(squares > 0, squares, 1))[:, None, None]
    return centred


def lloyd(coordinates: Array, centres: Array) -> tuple[Array, Array]:
    """Each run's labels once its centres have settled, and its inertia less a constant."""
    runs, n_clusters, _ = centres.shape
    labels = np.empty((runs, coordinates.shape[2]), dtype=np.intp)
    inertias = np.empty(runs)
    active = np.arange(runs)
    for step in range(1, MOST_STEPS + 1):
        members, sizes = _nearest(coordinates, centres)
        moved = members @ coordinates.mT / sizes[:, :, None]
        moving = ((moved - centres) ** 2).sum(axis=(1, 2)) > SETTLED
        moving &= step < MOST_STEPS
        labels[active[~moving]] = np.arange(n_clusters) @ members[~moving]
        inertias[active] = -np.einsum("rk,rkd,rkd->r", sizes, moved, moved)
        if not moving.any():
            break
        active = active[moving]
        centres = moved[moving]
        if len(coordinates) > 1 and not moving.all():
            coordinates = coordinates[moving]
    return labels, inertias


def _nearest(coordinates: Array, centres: Array) -> tuple[Array, Array]:
    """Indicators of each point's nearest centre, and the clusters' sizes. None is left empty."""
    closeness = centres @ coordinates
    closeness -= (centres**2).sum(axis=2, keepdims=True) / 2
    best = closeness.max(axis=1, keepdims=True)
    members = np.equal(closeness, best, out=closeness)
    sizes = members @ np.ones(members.shape[2])
    for run in np.flatnonzero((sizes.sum(axis=1) > members.shape[2]) | ~sizes.all(axis=1)):
        own = coordinates[run % len(coordinates)]
        distances = (own**2).sum(axis=0) - 2 * best[run, 0]
        labels = _filled(members[run].argmax(axis=0), distances, members.shape[1])
        members[run] = labels == np.arange(members.shape[1])[:, None]
        sizes[run] = np.bincount(labels)
    return members, sizes


def _filled(labels: Array, distances: Array, n_clusters: int) -> Array:
    """The labels after each empty cluster has taken the farthest point that is not alone."""
    for empty in np.setdiff1d(np.arange(n_clusters), labels):
        accompanied = np.bincount(labels)[labels] > 1
        labels[np.where(accompanied, distances, -np.inf).argmax()] = empty
    return labels


def _spread_centres(points: Array, n_clusters: int, runs: int, rng: np.random.Generator) -> Array:
    """Greedy k-means++: each centre is the best of a few points, drawn by squared distance."""
    squares = (points**2).sum(axis=0)
    extended = np.vstack([points, squares, np.ones(len(squares))])

    def distances_from(chosen: Array) -> Array:
        probes = np.c_[-2 * points.T[chosen], np.ones(len(chosen)), squares[chosen]]
        return probes @ extended

    trials = 2 + int(np.log(n_clusters))
    every_run = np.arange(runs)
    centres = [rng.integers(len(squares), size=runs)]
    nearest = distances_from(centres[0])
    for _ in range(1, n_clusters):
        totals = nearest.cumsum(axis=1)
        draws = rng.random((runs, trials)) * totals[:, -1:]
        drawn = np.array(
            [total.searchsorted(own) for total, own in zip(totals, draws, strict=True)]
        )
        drawn = drawn.clip(max=len(squares) - 1)
        tried = distances_from(drawn.ravel()).reshape(runs, trials, -1)
        np.minimum(tried, nearest[:, None], out=tried)
        best = tried.sum(axis=2).argmin(axis=1)
        centres.append(drawn[every_run, best])
        nearest = tried[every_run, best]
    return points.T[np.transpose(centres)]
