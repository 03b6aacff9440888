import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from rhograph.clustering.kmeans import kmeans, kmeans_from


def inertia(points, labels):
    clusters = (points[labels == label] for label in set(labels))
    return sum(((own - own.mean(axis=0)) ** 2).sum() for own in clusters)


@pytest.mark.parametrize(("n", "k", "dim"), [(50, 2, 1), (600, 5, 3), (5000, 12, 12)])
def test_clusters_are_as_tight_as_scikit_learns(n, k, dim):
    points = make_blobs(n, dim, centers=k, cluster_std=2.5, random_state=k)[0]
    theirs = KMeans(k, n_init=10, random_state=0).fit(points)
    assert inertia(points, kmeans(points, k)) < 1.001 * theirs.inertia_


@pytest.mark.parametrize("distinct", [1, 2, 5])
def test_equal_rows_leave_no_cluster_empty(distinct):
    points = np.repeat(np.eye(5)[:distinct], 6, axis=0)
    labels = kmeans(points, 5)
    assert set(labels) == set(range(5))
    assert inertia(points, labels) == 0


def test_the_unit_and_the_origin_change_nothing(rng):
    points = rng.normal(size=(300, 2))
    assert np.array_equal(kmeans(1e-9 * points + 1e-3, 4), kmeans(points, 4))


def test_each_set_starts_from_the_partition_that_suits_it(rng):
    truths = rng.integers(3, size=(2, 300))
    coordinates = 10 * truths[:, None] + rng.normal(size=(2, 2, 300))
    spoilt = np.where(rng.random((2, 300)) < 0.1, 0, truths)
    starts = (spoilt[::-1, None] == np.arange(3)[:, None]).astype(float)
    for truth, labels in zip(truths, kmeans_from(coordinates, starts), strict=True):
        assert adjusted_rand_score(truth, labels) == 1
