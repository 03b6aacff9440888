"""Training a classifier, with everything chosen on the validation split."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn.functional import cross_entropy

from rhograph._types import Array
from rhograph.classify.building import make_classifier
from rhograph.classify.classifiers import Trainable
from rhograph.classify.metrics import METRICS
from rhograph.classify.names import Network
from rhograph.classify.recipes import Recipe
from rhograph.datasets.dataset import Dataset, Labelled
from rhograph.nn.sparse import CPU
from rhograph.nn.training import Schedule

LOSS_WEIGHT = 0.05  # accuracy alone ties and jumps on a few hundred nodes


@dataclass(frozen=True)
class Trained:
    """A classifier at its best epoch.

    ``score``, the validation error plus a twentieth of the validation loss, is what epochs,
    settings and models are chosen by. It is NaN if the run diverged. A network keeps its
    ``logits`` too, which still differ where probabilities round to 1.
    """

    probabilities: Array
    epoch: int
    score: float
    logits: Array | None = None

    def accuracy(self, data: Labelled, split: str) -> float:
        """The share of a split that is right; NaN if the run diverged or the split is empty."""
        return self.measure(data, split, "accuracy")

    def measure(self, data: Labelled, split: str, metric: str) -> float:
        """One of ``METRICS`` on a split; NaN if the run diverged or the split is empty."""
        members = data.members(split)
        if np.isnan(self.score) or not len(members):
            return np.nan
        if self.logits is None:
            logits = np.log(self.probabilities[members].astype(float).clip(min=1e-300))
        else:
            logits = self.logits[members].astype(float)
        return METRICS[metric](logits, data.labels[members])


def train_classifier(
    model: Network,
    data: Dataset,
    operator: sparse.csr_array,
    recipe: Recipe,
    seed: int = 0,
    device: torch.device = CPU,
    checkpoint: Path | None = None,
    on_epoch: Callable[[], object] | None = None,
    metric: str = "accuracy",
) -> Trained:
    """Train a classifier, and keep the epoch that is best on the validation nodes.

    Parameters
    ----------
    model : {"gcn", "mixed"}
        The network.
    data : Dataset
        The task. Test labels are never read. Without validation nodes the last epoch stands.
    operator : sparse.csr_array
        The shift operator.
    recipe : Recipe
        The sizes and rates.
    seed : int
        For the initial weights and the dropout.
    device : torch.device
        Where to train.
    checkpoint : Path, optional
        A file to save the training in as it goes, and to resume from.
    on_epoch : callable, optional
        Called at the start of each epoch.
    metric : {"accuracy", "auc"}
        The validation error is 1 less this.

    Returns
    -------
    Trained
        Every node's class probabilities, the epoch and its score.
    """
    classifier = make_classifier(model, data, operator, recipe, seed, device)
    schedule = Schedule(
        recipe.epochs, recipe.lr, weight_decay=recipe.weight_decay, patience=recipe.patience
    )
    return train(classifier, schedule, seed, checkpoint, on_epoch, metric)


def train(
    classifier: Trainable,
    schedule: Schedule,
    seed: int = 0,
    checkpoint: Path | None = None,
    on_epoch: Callable[[], object] | None = None,
    metric: str = "accuracy",
) -> Trained:
    """Train any classifier, and keep the epoch that is best on the validation split."""
    data = classifier.data
    device = classifier.device
    labels = classifier.labels(data.members("validation"))
    validated = len(labels) > 0

    def evaluate() -> Tensor:
        if not validated:
            return torch.zeros(1, device=device)
        logits = classifier.validation_logits()
        error = _error(logits, labels, metric)
        return (error + LOSS_WEIGHT * cross_entropy(logits, labels))[None]

    if not validated:
        schedule = replace(schedule, patience=None, give_up=None)
    history = classifier.fit(
        evaluate, schedule, keep_best=validated, seed=seed, checkpoint=checkpoint, on_epoch=on_epoch
    )
    scores = history[:, 0]
    with torch.no_grad():
        logits = classifier.logits()
    probabilities = logits.softmax(dim=1).cpu().numpy()
    finite = np.isfinite(scores).all() and np.isfinite(probabilities).all()
    epoch = int(scores.argmin()) + 1 if validated else len(scores)
    score = float(scores.min()) if finite else np.nan
    return Trained(probabilities, epoch, score, logits.cpu().numpy())


def _error(logits: Tensor, labels: Tensor, metric: str) -> Tensor:
    if metric == "accuracy":  # on the device, so that the host need not wait for a GPU
        return (logits.argmax(dim=1) != labels).float().mean()
    score = METRICS[metric](logits.double().cpu().numpy(), labels.cpu().numpy())
    return logits.new_tensor(1 - score)
