"""A mixture of Gaussians for the whole cloud, checked against the distances to neighbours."""

import warnings

import numpy as np
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist
from scipy.special import polygamma
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from rhograph._types import Array
from rhograph.estimation.points_cloud import TREE_DIMENSIONS

MOST_COMPONENTS = 16
PATIENCE = 2  # further components that are tried after the best number
CHOOSING_POINTS = 3000
NEIGHBORS = 24
PROBES = 1000
SIMULATED = 4  # points for each real one


def mixture(points: Array) -> tuple[Array, float, float]:
    """The log density, the variance that it leaves unexplained, and its degrees of freedom."""
    sample = points[:CHOOSING_POINTS]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # a poor fit fails the check below
        models = [_best_mixture(sample, shape) for shape in ("spherical", "full")]
        model = min(models, key=lambda model: model.aic(sample))
        model.set_params(warm_start=True, tol=1e-5).fit(points)
    freedom = model.aic(points) / 2 + len(points) * model.score(points)
    simulated = model.sample(SIMULATED * len(points))[0]
    probes = points[:PROBES]
    real_radius = _radius(probes, points, NEIGHBORS + 1)
    simulated_radius = _radius(probes, simulated, SIMULATED * NEIGHBORS)
    misfit = points.shape[1] * np.log(real_radius / simulated_radius)
    noise = polygamma(1, NEIGHBORS) + polygamma(1, SIMULATED * NEIGHBORS)
    return model.score_samples(points), float(np.var(misfit) - noise), freedom


def _best_mixture(points: Array, shape: str) -> GaussianMixture:
    """The mixture of least BIC among those whose components have this shape."""
    models = []
    scores = []
    for count in range(1, MOST_COMPONENTS + 1):
        model = GaussianMixture(count, covariance_type=shape, tol=2e-4, random_state=0)
        models.append(model.fit(points))
        scores.append(model.bic(points))
        if count > np.argmin(scores) + PATIENCE:
            break
    return models[np.argmin(scores)]


def _radius(probes: Array, points: Array, k: int) -> Array:
    """Each probe's distance to its ``k``-th nearest point."""
    if points.shape[1] <= TREE_DIMENSIONS:
        return cKDTree(points, balanced_tree=False).query(probes, [k])[0][:, 0]
    blocks = np.array_split(probes, 50)
    return np.hstack(
        [np.partition(cdist(block, points), k - 1)[:, k - 1].copy() for block in blocks]
    )
