"""The models that ``classify`` can train, and which of them are worth training on a task."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import get_args

import numpy as np
import torch
from scipy import sparse

from rhograph._types import Array
from rhograph.classify import classical, deep_network, dense_gcn, summary_network
from rhograph.classify.building import make_classifier
from rhograph.classify.classifiers import Trainable
from rhograph.classify.names import Candidate, Network
from rhograph.classify.node_training import LOSS_WEIGHT, Trained, train
from rhograph.classify.recipes import Recipe
from rhograph.classify.reduction import is_dense
from rhograph.classify.scaling import scaling_for
from rhograph.datasets.dataset import Dataset
from rhograph.nn.training import Schedule

type Progress = Callable[[str, int | None], AbstractContextManager[Callable[[], object] | None]]
RECIPES: dict[Candidate, tuple[Network, Recipe]] = {
    "gcn": ("gcn", Recipe()),
    "mixed": (
        "mixed",
        Recipe(
            hidden=32,
            input_dropout=0.6,
            node_dropout=0.4,
            lr=0.03,
            weight_decay=6e-4,
            order=5,
            views=1,
            consistency=0.75,
            averaging=0.98,
            epochs=400,
        ),
    ),
    "mixed_linear": (
        "mixed",
        Recipe(
            head="linear",
            walk="random",
            order=10,
            restart=0.2,
            dropout=0.2,
            lr=0.03,
            weight_decay=0.06,
            consistency=1,
            temperature=0.1,
            balance=0.5,
            averaging=0.98,
            epochs=400,
        ),
    ),
    "mlp": ("mixed", Recipe(order=0, node_dropout=0, views=1, consistency=0)),
}
CLASSICAL = {
    "propagation": classical.propagation,
    "linear": classical.linear,
    "forest": classical.forest,
}
MANY_LABELS = 5000  # training labels
FEW_A_CLASS = 50  # with more, unlabelled nodes teach little
TRIAL_EPOCHS = 100  # before a candidate may be dropped; the consistency loss fades in that long
SCARCE_LABELS = 300
MOST_DENSE = 50_000_000  # entries of the features, for a model that holds them all
WIDEST_DENSE = 1000
CLOSE = 0.03  # in validation accuracy
GAIN = 0.02  # in validation accuracy, from reading the edges
TELLING = 0.75  # neighbours share classes if their labels cut the errors of guessing to this share


def no_progress(task: str, steps: int | None) -> nullcontext[None]:
    """Show nothing."""
    return nullcontext()


@dataclass(frozen=True)
class Trainer:
    """What the trainings on one graph share."""

    operator: sparse.csr_array
    seed: int
    device: torch.device
    progress: Progress = no_progress

    def train(
        self, name: Candidate, data: Dataset, epochs: int | None = None, leader: float = np.inf
    ) -> Trained:
        """Train one candidate.

        ``epochs`` replaces a network's usual limit. It stops early if it cannot come near the
        score ``leader``.
        """
        if name in CLASSICAL:
            with self.progress(f"Training {name}", None):
                probabilities = CLASSICAL[name](data, self.operator, self.seed)
            return Trained(probabilities, 1, _score(probabilities, data))
        classifier, schedule = self._network(name, data)
        give_up = partial(is_hopeless, leader=leader)
        schedule = replace(schedule, epochs=epochs or schedule.epochs, give_up=give_up)
        with self.progress(f"Training {name}", schedule.epochs) as advance:
            return train(classifier, schedule, self.seed, on_epoch=advance)

    def _network(self, name: Candidate, data: Dataset) -> tuple[Trainable, Schedule]:
        given = (data, self.operator, self.seed, self.device)
        if name == "summary":
            return summary_network.SummaryNetwork(*given), summary_network.SCHEDULE
        if name == "mlp" and len(data.nodes("train")) >= MANY_LABELS:
            no_edges = sparse.csr_array(self.operator.shape)
            network_alone = summary_network.SummaryNetwork(data, no_edges, self.seed, self.device)
            return network_alone, summary_network.SCHEDULE
        if name == "deep":
            return deep_network.DeepNetwork(*given), deep_network.SCHEDULE
        if name == "gcn" and is_dense(data.features):
            return dense_gcn.DenseGCN(*given), dense_gcn.SCHEDULE
        network, recipe = RECIPES[name]
        classifier = make_classifier(network, data, self.operator, recipe, self.seed, self.device)
        schedule = Schedule(
            recipe.epochs, recipe.lr, weight_decay=recipe.weight_decay, patience=recipe.patience
        )
        return classifier, schedule


def train_candidates(
    data: Dataset, operator: sparse.csr_array, seed: int, device: torch.device
) -> dict[Candidate, Trained]:
    """Train every candidate, whatever its chances."""
    trainer = Trainer(operator, seed, device)
    return {name: trainer.train(name, data) for name in get_args(Candidate)}


def shortlist(data: Dataset, trained: Callable[[Candidate], Trained]) -> list[Candidate]:
    """Try the quick candidates, and add a slow one only if they show that it has a chance.

    Parameters
    ----------
    data : Dataset
        The task. It needs validation nodes.
    trained : callable
        Gives a candidate that was trained on it.

    Returns
    -------
    list of str
        The candidates to join, in the order in which to train them.
    """
    labels = len(data.nodes("train"))
    names: list[Candidate] = ["gcn", "propagation"]
    if labels < MANY_LABELS:
        names.append("linear")
    if labels >= MANY_LABELS or scaling_for(data.features) == "standard":
        names.append("summary")

    errors = {name: 1 - trained(name).accuracy(data, "validation") for name in names}
    smoothing_suffices = errors["gcn"] <= np.nanmin(list(errors.values())) + CLOSE
    neighbors_agree = errors["propagation"] <= TELLING * _error_of_guessing(data)
    if smoothing_suffices and labels <= min(FEW_A_CLASS * len(data.classes), MANY_LABELS):
        if _suits_a_linear_head(data):
            names.append("mixed_linear")
        names.append("mixed")  # it smooths as the GCN does, and learns from unlabelled nodes too
    if labels < MANY_LABELS and not (smoothing_suffices and neighbors_agree):
        names.append("forest")
    if neighbors_agree:
        return names
    if labels >= MANY_LABELS:
        names.append("mlp")
        without_edges = 1 - trained("mlp").accuracy(data, "validation")
        if errors["summary"] > without_edges - GAIN:
            return names  # the edges tell too little to be worth the slowest model
    return [*names, "deep"]


def is_hopeless(scores: Array, leader: float) -> bool:
    """Whether a training would clearly trail the leader after as long again, at its pace."""
    if len(scores) < TRIAL_EPOCHS:
        return False
    best = scores.min()
    gain = scores[: len(scores) // 2].min() - best
    return bool(best - 2 * gain > leader + CLOSE)


def _suits_a_linear_head(data: Dataset) -> bool:
    nodes, width = data.features.shape
    is_small = width <= WIDEST_DENSE and nodes * width <= MOST_DENSE
    return is_small and len(data.nodes("train")) <= SCARCE_LABELS


def _error_of_guessing(data: Dataset) -> float:
    commonest = np.bincount(data.labels[data.nodes("train")]).argmax()
    return float(np.mean(data.labels[data.nodes("validation")] != commonest))


def _score(probabilities: Array, data: Dataset) -> float:
    """``Trained.score`` for ready probabilities."""
    nodes = data.nodes("validation")
    if not len(nodes):
        return 0.0
    labels = data.labels[nodes]
    error = np.mean(probabilities[nodes].argmax(axis=1) != labels)
    loss = -np.log(probabilities[nodes, labels].clip(min=1e-6)).mean()
    return float(error + LOSS_WEIGHT * loss)
