"""Classifiers that need no network: label propagation, logistic regression and a forest.

Each returns the class probabilities of every node, from the training labels alone.
"""

import warnings

import numpy as np
from scipy import sparse

from rhograph._cores import cores
from rhograph._types import Array
from rhograph.classify import neighborhood
from rhograph.classify.reduction import narrowed, unit_rows
from rhograph.classify.scaling import scaling_for
from rhograph.datasets.dataset import Dataset

STEPS = 10  # of label propagation
FADING = 0.8  # the share of a label that is left after a step
NEIGHBOR_SCALE = 0.3  # beside a node's own counts; smaller columns are penalised more
SHAPE_SCALE = 0.05
LABEL_SCALE = 0.15
BLOCK = 10_000  # nodes whose rows are held at once


def propagation(data: Dataset, operator: sparse.csr_array, seed: int) -> Array:
    """Spread the labels along the edges (Zhou et al. 2004). Out of reach, classes are guessed."""
    step = (FADING * operator).astype(np.float32)
    known = neighborhood.training_labels(data)
    spread = known
    for _ in range(STEPS):
        spread = step @ spread
        spread += known
    spread[~spread.any(axis=1)] = known.sum(axis=0)
    return neighborhood.shares(spread)


def linear(data: Dataset, operator: sparse.csr_array, seed: int) -> Array:
    """Regress on who a node's neighbours are and their labels, and on its and their counts."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    mean = neighborhood.neighbor_mean(operator)
    shape = neighborhood.with_neighbors(neighborhood.local_shape(data), mean)
    shape = SHAPE_SCALE * neighborhood.standardized(shape)
    dense = np.hstack([shape, LABEL_SCALE * neighborhood.label_shares(data, mean)])
    counts = unit_rows(data.features) if scaling_for(data.features) == "rows" else None

    def rows(nodes: Array) -> sparse.csr_array:
        near = mean[nodes]
        parts = [sparse.csr_array(dense[nodes]), NEIGHBOR_SCALE * unit_rows(near)]
        if counts is not None:
            parts += [counts[nodes], NEIGHBOR_SCALE * unit_rows(near @ counts)]
        return sparse.hstack(parts, format="csr")

    training = data.nodes("train")
    labels = data.labels[training]
    probabilities = np.zeros((len(data.labels), len(data.classes)), dtype=np.float32)
    if len(set(labels)) == 1:
        probabilities[:, labels[0]] = 1
        return probabilities
    table = rows(training)
    seen = np.union1d(table.indices, [0])  # any other column would get no weight
    model = LogisticRegression(alpha=0.05, class_weight="balanced", max_iter=200, tol=1e-3)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # validation judges the result
        warnings.filterwarnings("ignore", "The number of unique classes")
        model.fit(table[:, seen], labels)
    everyone = np.arange(len(data.labels))
    for nodes in np.split(everyone, everyone[BLOCK::BLOCK]):
        probabilities[np.ix_(nodes, model.classes_)] = model.predict_proba(rows(nodes)[:, seen])
    return probabilities


def forest(data: Dataset, operator: sparse.csr_array, seed: int) -> Array:
    """Grow random trees on the features, labels and shape of each node's surroundings."""
    from sklearn.ensemble import ExtraTreesClassifier

    mean = neighborhood.neighbor_mean(operator)
    features = narrowed(data.features, widest=32, components=8)
    shape = neighborhood.local_shape(data)
    table = np.hstack(
        [
            neighborhood.with_neighbors(features, mean),
            neighborhood.label_shares(data, mean),
            neighborhood.with_neighbors(shape, mean),
            neighborhood.extremes(shape, mean),
        ]
    )
    training = data.nodes("train")
    draws = np.random.RandomState(np.random.MT19937(seed))
    model = ExtraTreesClassifier(
        200, min_samples_leaf=5, max_features=0.4, random_state=draws, n_jobs=cores()
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes")
        model.fit(table[training], data.labels[training])
    model.n_jobs = 1  # threads would add up the trees in any order
    probabilities = np.zeros((len(table), len(data.classes)), dtype=np.float32)
    probabilities[:, model.classes_] = model.predict_proba(table)
    return probabilities
