"""Classifying a user's graph: choose models on validation nodes, test them, then use all labels."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from rhograph._types import Array
from rhograph.classify.candidates import Progress, Trainer, no_progress
from rhograph.classify.choice import Fitted, choose, commonest_class
from rhograph.classify.coverage import Evidence, Group, groups
from rhograph.classify.metrics import METRICS
from rhograph.classify.names import Correction, ModelChoice
from rhograph.datasets.dataset import SPLITS, Dataset
from rhograph.datasets.structural_features import structural_features
from rhograph.estimation.estimate import estimate_density
from rhograph.nn.device import pick_device
from rhograph.operators.shift import shift_operator

FALLBACKS = {
    "features": "are predicted from their features alone",
    "edges": "are predicted from the edges alone",
    "nothing": "get the commonest class",
}


@dataclass(frozen=True)
class Prediction:
    """Each node's class and confidence, and how good the predicted ones are.

    The accuracies were measured on ``held_out`` test nodes, and are NaN if those do not suffice.
    ``auc`` is NaN unless the split is fixed and there are two classes. ``notes`` tell which nodes
    the main model did not predict.
    """

    labels: Array
    confidence: Array
    model: str
    accuracy: float
    gcn_accuracy: float
    auc: float
    held_out: int
    notes: list[str]


def predict(
    data: Dataset,
    model: ModelChoice = "auto",
    correction: Correction = "none",
    seed: int = 0,
    device: str = "auto",
    progress: Progress = no_progress,
    has_features: bool = True,
    fixed_split: bool = False,
) -> Prediction:
    """Predict the class of every unlabelled node, and measure how often that is right.

    Parameters
    ----------
    data : Dataset
        The task.
    model : str
        One of ``Candidate``, or ``"auto"`` to join those that are best on validation nodes.
    correction : {"none", "degree", "learned"}
        The density that corrects the operator.
    seed : int
        For the initial weights and the dropout.
    device : str
        ``"auto"``, ``"cpu"`` or ``"cuda"``.
    progress : callable
        Opens a progress bar for a task and its number of steps.
    has_features : bool
        False if the features of ``data`` were made from its edges.
    fixed_split : bool
        True to learn from the training labels alone, and to predict the test nodes too.

    Returns
    -------
    Prediction
        Its accuracies come from models that never saw a test label. Unless the split is fixed,
        each group of nodes to predict is measured on test nodes like its own, and counts by its
        size.
    """
    plain = Trainer(shift_operator(data.adjacency), seed, pick_device(device), progress)
    trainer = plain
    if correction != "none":
        density = estimate_density(data.adjacency, correction)
        trainer = replace(plain, operator=shift_operator(data.adjacency, density))
    seen = data.without_test_labels() if fixed_split else data
    refit = not fixed_split and bool(np.any(data.labels < 0))

    @cache
    def fitted(evidence: Evidence) -> Fitted:
        if evidence == "nothing":
            return commonest_class(seen)
        task = seen
        if evidence == "edges":
            task = replace(seen, features=structural_features(data.adjacency))
        return choose(task, "mlp" if evidence == "features" else model, trainer, plain, refit)

    parts = [(group, fitted(group.evidence)) for group in groups(seen, has_features)]
    return _combined(data, parts, fixed_split)


def _combined(data: Dataset, parts: list[tuple[Group, Fitted]], fixed_split: bool) -> Prediction:
    """Put the groups' predictions together, and average their accuracies by their sizes."""
    is_test = data.split == SPLITS.index("test")
    probabilities = np.zeros((len(data.labels), len(data.classes)))
    known = np.flatnonzero(data.labels >= 0)
    probabilities[known, data.labels[known]] = 1
    held_out = np.zeros(len(data.labels), dtype=bool)
    accuracies = []
    sizes = []
    notes = []
    for group, fitted in parts:
        probabilities[group.targets] = fitted.final[group.targets]
        tests = is_test & (group.targets if fixed_split else group.peers)
        held_out |= tests
        if tests.any() or not fixed_split:
            models = (fitted.tested, fitted.gcn)
            accuracies.append([_accuracy(each, data, tests) for each in models])
            sizes.append(int(tests.sum() if fixed_split else max(group.targets.sum(), 1)))
        if group.evidence in FALLBACKS:
            reason = "too few labelled nodes are like them in having features and edges to labels"
            notes.append(f"{group.targets.sum()} nodes {FALLBACKS[group.evidence]}: {reason}")
    means = np.average(np.array(accuracies), axis=0, weights=sizes) if sizes else [np.nan, np.nan]
    return Prediction(
        labels=probabilities.argmax(axis=1),
        confidence=probabilities.max(axis=1),
        model=" and ".join(dict.fromkeys(fitted.name for _, fitted in parts)),
        accuracy=means[0],
        gcn_accuracy=means[1],
        auc=_auc(probabilities, data) if fixed_split else np.nan,
        held_out=int(held_out.sum()),
        notes=notes,
    )


def _accuracy(probabilities: Array, data: Dataset, nodes: Array) -> float:
    if not nodes.any():
        return np.nan
    return float(np.mean(probabilities[nodes].argmax(axis=1) == data.labels[nodes]))


def _auc(probabilities: Array, data: Dataset) -> float:
    nodes = data.nodes("test")
    labels = data.labels[nodes]
    if len(data.classes) != 2 or len(set(labels)) != 2:
        return np.nan
    return METRICS["auc"](np.log(probabilities[nodes].clip(min=1e-300)), labels)
