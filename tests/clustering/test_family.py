"""Measures that share their eigenvectors' span, against each solved alone by dense routines."""

import numpy as np
import pytest
from scipy import linalg
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

import rhograph as rg
from rhograph.clustering.measures import walk_measures


def dense_partition(graph, measure, k):
    weights = rg.generalized_weights(graph, measure).toarray()
    modes = linalg.eigh(weights, np.diag(weights.sum(axis=1)))[1][:, -k:]
    return KMeans(k, n_init=10, random_state=0).fit_predict(modes)


@pytest.mark.parametrize("seed", range(3))
def test_candidates_agree_with_their_dense_solutions(seed):
    points = make_blobs(350, centers=4.5 * np.eye(3), random_state=seed)[0]
    model = rg.GeneralizedSpectralClustering(3, 0, n_neighbors=10).fit(points)
    graph = model.affinity_matrix_
    assert len(model.candidates_) == 37
    assert np.array_equal(model.labels_, model.candidates_[model.measure_params_])
    for setting, measure in walk_measures(graph, (1, 4, 16), (0.3, 1.0)).items():
        expected = dense_partition(graph, measure, 3)
        assert adjusted_rand_score(expected, model.candidates_[setting]) > 0.95


def test_a_grid_of_two_measures_is_exact():
    points = make_blobs(350, centers=3.5 * np.eye(3), random_state=0)[0]
    model = rg.GeneralizedSpectralClustering(3, 0, steps=(2, 8), exponents=(1,)).fit(points)
    for setting, measure in walk_measures(model.affinity_matrix_, (2, 8), (1,)).items():
        expected = dense_partition(model.affinity_matrix_, measure, 3)
        assert adjusted_rand_score(expected, model.candidates_[setting]) == 1


@pytest.mark.parametrize("seed", range(12))
def test_any_small_cloud_gets_exactly_k_clusters_under_any_measure(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(2, 40)
    k = rng.integers(1, min(n, 8) + 1)
    points = rng.integers(rng.choice([1, 3, 100]), size=(n, 2))
    model = rg.GeneralizedSpectralClustering(k, 0, exponents=(0, 1, 8)).fit(points)
    for labels in model.candidates_.values():
        assert set(labels) == set(range(k))
