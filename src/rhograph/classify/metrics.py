"""Scores of a classifier's logits. Higher is better."""

import numpy as np
from scipy.special import logsumexp

from rhograph._types import Array
from rhograph.errors import InputError


def accuracy(logits: Array, labels: Array) -> float:
    """The share of nodes or graphs whose highest logit is that of their class."""
    return float(np.mean(logits.argmax(axis=1) == labels))


def auc(logits: Array, labels: Array) -> float:
    """The area under the ROC curve of a class against the rest, averaged over those that occur."""
    from scipy.stats import rankdata

    classes = np.unique(labels)
    if len(classes) < 2:
        raise InputError("AUC needs two classes in the validation split and in the test split")
    areas = []
    for label in classes:
        # Probabilities would round to 1, and so tie, where log-odds still differ.
        log_odds = logits[:, label] - logsumexp(np.delete(logits, label, axis=1), axis=1)
        ranks = rankdata(log_odds)[labels == label]
        others_below = ranks.mean() - (len(ranks) + 1) / 2
        areas.append(others_below / (len(labels) - len(ranks)))
    return float(np.mean(areas))


METRICS = {"accuracy": accuracy, "auc": auc}
