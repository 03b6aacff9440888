"""Choosing and joining candidates on the validation nodes of one task."""

from dataclasses import dataclass, replace

import numpy as np

from rhograph._types import Array
from rhograph.classify.calibration import Calibration
from rhograph.classify.candidates import Trainer, shortlist
from rhograph.classify.ensemble import combine, weigh
from rhograph.classify.names import Candidate, ModelChoice
from rhograph.classify.node_training import Trained
from rhograph.datasets.dataset import SPLITS, Dataset
from rhograph.errors import InputError


@dataclass(frozen=True)
class Fitted:
    """Class probabilities: to write, and of the model and a plain GCN that saw no test label."""

    name: str
    final: Array
    tested: Array
    gcn: Array


def choose(
    data: Dataset, model: ModelChoice, trainer: Trainer, plain: Trainer, refit: bool
) -> Fitted:
    """Train ``model``, or for ``"auto"`` the promising candidates, and join the best.

    Parameters
    ----------
    data : Dataset
        The task. Without validation nodes nothing is chosen or calibrated.
    model : str
        One of ``Candidate``, or ``"auto"``.
    trainer, plain : Trainer
        On the operator to use, and on the uncorrected one for the GCN to compare with.
    refit : bool
        True if the chosen models are then to learn from all labels.

    Returns
    -------
    Fitted
        Its name lists the models that were joined, the weightiest first.
    """
    blind = data.without_test_labels()
    tried: dict[Candidate, Trained] = {}

    def trained(name: Candidate) -> Trained:
        if name not in tried:
            # The GCN always runs to its end, as it is what the others are compared with.
            rivals = [] if name == "gcn" else [rival.score for rival in tried.values()]
            leader = min(rivals, default=np.inf)
            tried[name] = _converged(name, trainer.train(name, blind, leader=leader))
        return tried[name]

    validation = data.nodes("validation")
    names: list[Candidate]
    if model != "auto":
        names = [model]
    else:
        names = shortlist(blind, trained) if len(validation) else ["mixed"]
    weights = np.ones(1)
    if len(validation):
        scores = np.array([trained(name).probabilities[validation] for name in names])
        weights = weigh(scores, data.labels[validation])
    order = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
    chosen = {names[index]: trained(names[index]) for index in order}
    weights = weights[order]

    tested = _joined(list(chosen.values()), weights)
    final = tested
    if refit and len(data.nodes("train")) < np.count_nonzero(data.labels >= 0):
        refitted = _joined(_on_all_labels(chosen, data, trainer), weights)
        if _hits(refitted, data, validation) >= _hits(tested, data, validation):
            final = refitted
    if len(validation):
        final = Calibration.of(tested[validation], data.labels[validation])(final)
    gcn = trained("gcn") if trainer is plain else _converged("gcn", plain.train("gcn", blind))
    return Fitted("+".join(chosen), final, tested, gcn.probabilities)


def commonest_class(data: Dataset) -> Fitted:
    """Give every node the shares of the classes among the training labels."""
    labels = data.labels[data.nodes("train")]
    shares = np.bincount(labels, minlength=len(data.classes)) / len(labels)
    probabilities = np.broadcast_to(shares, (len(data.labels), len(shares)))
    return Fitted("commonest class", probabilities, probabilities, probabilities)


def _on_all_labels(
    chosen: dict[Candidate, Trained], data: Dataset, trainer: Trainer
) -> list[Trained]:
    """Train again with nothing held out, for as many epochs as were best before."""
    everything = replace(data, split=np.where(data.labels >= 0, SPLITS.index("train"), -1))
    return [
        _converged(name, trainer.train(name, everything, before.epoch))
        for name, before in chosen.items()
    ]


def _joined(models: list[Trained], weights: Array) -> Array:
    return combine(np.array([model.probabilities for model in models]), weights)


def _hits(probabilities: Array, data: Dataset, nodes: Array) -> int:
    return int(np.sum(probabilities[nodes].argmax(axis=1) == data.labels[nodes]))


def _converged(name: Candidate, trained: Trained) -> Trained:
    if np.isnan(trained.score):
        raise InputError(f"{name} diverged; look for extreme values in the features and weights")
    return trained
