"""The pieces of `resampling` against closed forms, and its finding at a small size."""

import numpy as np
import pandas as pd
import pytest
import torch
from scipy import fft, ndimage, stats
from sklearn.neighbors import NearestNeighbors

from rhograph.nn.sparse import CPU
from rhograph.nn.training import Schedule
from rhograph.studies.resampling import summary, train
from rhograph.studies.resampling.clouds import Clouds, sample_ramp
from rhograph.studies.resampling.digits import WAVES, Digits, point_features


@pytest.fixture(scope="module")
def clouds():
    return Clouds.draw(np.repeat([1.0, 100.0], 8), nodes=150, neighbors=6, seed=0)


@pytest.mark.parametrize("contrast", [1.0, 5.0, 30.0])
def test_a_ramp_has_its_contrast_and_its_density(contrast, rng):
    points, density = sample_ramp(contrast, 40_000, rng)
    plane = np.linalg.lstsq(np.c_[points, np.ones(len(points))], np.log(density), rcond=None)[0]
    corners = np.exp([[0, 0, 1], [0, 1, 1], [1, 0, 1], [1, 1, 1]] @ plane)
    np.testing.assert_allclose([corners.min(), corners.max()], [1, contrast])
    volumes = np.histogram2d(*points.T, bins=3, range=[(0, 1)] * 2, weights=1 / density)[0]
    np.testing.assert_allclose(volumes / volumes.mean(), 1, atol=0.15)


def test_the_arcs_show_the_ramp(clouds):
    for true, estimate in zip(clouds.true_density[8:], clouds.arc_density[8:], strict=True):
        assert stats.spearmanr(true, estimate).statistic > 0.5


def test_features_hold_the_interpolated_image(rng):
    image = rng.random((8, 8))
    points = rng.random((50, 2))
    features = point_features(torch.tensor(image[None]), torch.tensor(points[None]))[0]
    ink = ndimage.map_coordinates(image, 8 * points.T[::-1] - 0.5, order=1, mode="nearest")
    np.testing.assert_allclose(features[:, 0], ink)

    centres = (np.indices((8, 8)).reshape(2, -1).T + 0.5) / 8
    features = point_features(torch.tensor(image[None]), torch.tensor(centres[None]))[0]
    coefficients = fft.dctn(image.T)[:WAVES, :WAVES] / 256
    np.testing.assert_allclose(features.mean(dim=0)[:-2], coefficients.ravel(), atol=1e-6)


def test_each_point_hears_from_its_nearest_in_its_own_cloud(clouds):
    batch = Digits(CPU).on(clouds, np.array([0, 1]), np.array([3, 12]))
    sources, targets = batch.edge_index.numpy()
    nearest = NearestNeighbors(n_neighbors=6).fit(clouds.points[12]).kneighbors()[1]
    heard = sources[targets >= 150].reshape(150, 6) - 150
    np.testing.assert_array_equal(np.sort(heard), np.sort(nearest))
    np.testing.assert_allclose(batch.densities["arcs"][150:], clouds.arc_density[12], rtol=1e-6)


def test_correction_wins_back_accuracy_without_a_test_label(clouds):
    digits = Digits(CPU)
    labels = digits.labels.copy()
    digits.labels[digits.members("test")] = 99  # a loss on any of them would fail
    methods = train.trained_methods(digits, clouds, "GraphSAGE", 16, Schedule(1, 0.02), seed=0)
    digits.labels = labels
    scores = train.accuracies(methods, digits, "test", clouds, seed=0)
    uneven = scores[scores["contrast"] == 100].set_index("method")["accuracy"]
    assert uneven["corrected"] > uneven["mean pool"] + 0.05


def test_the_table_pairs_each_seed_with_itself(tmp_path):
    rows = []
    for seed, even in enumerate([0.9, 0.8, 0.7]):
        for method, lost in ("mean pool", 0.2 + seed / 10), ("corrected", 0.03):
            for contrast, accuracy in (1.0, even), (5.0, 0.0), (30.0, even - lost):
                rows.append(("GCN", method, seed, contrast, accuracy))
    columns = ["model", "method", "seed", "contrast", "accuracy"]
    pd.DataFrame(rows, columns=columns).to_csv(tmp_path / "accuracies.csv", index=False)
    summary.summarize(tmp_path, [tmp_path], contrast=30)
    table = pd.read_csv(tmp_path / "resampling.csv", index_col=["model", "method"])
    interval = stats.t.ppf(0.975, 2) * 0.1 / np.sqrt(3)
    expected = [[0.8, 0.5, 0.3, interval, 1], [0.8, 0.77, 0.03, 0, 0.1]]
    np.testing.assert_allclose(table, expected, atol=1e-9)
