"""Joining several models' probabilities into one."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from rhograph._types import Array

DOUBT = 0.01  # the share of each prediction that is spread over all classes
PULL = 2.0  # towards equal weights; a few validation nodes cannot overcome it
MARGIN = 1.5  # standard errors of accuracy by which a model may trail the best
LEAST_SHARE = 0.1  # of all weight, below which a model is left out


def weigh(probabilities: Array, labels: Array) -> Array:
    """Find the weights under which ``combine`` makes the labels likeliest.

    Their sum acts as an inverse temperature, so they need not add up to 1.

    Parameters
    ----------
    probabilities : Array of shape (model, node, class)
        For nodes that no model was trained on.
    labels : Array
        Those nodes' classes.

    Returns
    -------
    Array
        One weight a model: 0 for those that are clearly less accurate than the best, or add little.
    """
    logs = _logs(probabilities)
    errors = np.mean(probabilities.argmax(axis=2) != labels, axis=1)
    least = errors.min()
    close = errors <= least + MARGIN * np.sqrt(least * (1 - least) / len(labels))
    weights = np.zeros(len(logs))
    weights[close] = _likeliest(logs[close], labels)
    kept = (weights >= LEAST_SHARE * weights.sum()) | (weights == weights.max())
    weights[~kept] = 0
    weights[kept] = _likeliest(logs[kept], labels)
    return weights


def combine(probabilities: Array, weights: Array) -> Array:
    """Multiply the models' probabilities, each to the power of its weight, and normalise."""
    return np.exp(log_softmax(np.tensordot(weights, _logs(probabilities), axes=1), axis=1))


def _logs(probabilities: Array) -> Array:
    return np.log(probabilities + DOUBT / probabilities.shape[2])


def _likeliest(logs: Array, labels: Array) -> Array:
    equal = np.full(len(logs), 1 / len(logs))
    nodes = np.arange(len(labels))
    at_labels = logs[:, nodes, labels].sum(axis=1, dtype=float)
    flat = logs.reshape(len(logs), -1).astype(float)

    def cost(weights: Array) -> tuple[float, Array]:
        joined = log_softmax((weights @ flat).reshape(logs.shape[1:]), axis=1)
        away = weights - equal
        value = PULL * (away @ away) - joined[nodes, labels].sum()
        slope = 2 * PULL * away + flat @ np.exp(joined).ravel() - at_labels
        return value / len(labels), slope / len(labels)

    bounds = [(1e-3, None)] * len(logs)  # above 0, so that a lone model keeps its ranking
    return minimize(cost, equal, jac=True, bounds=bounds, method="L-BFGS-B").x
