"""Training a network on batches of circle graphs."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from rhograph._types import Array
from rhograph.nn.training import Schedule, fit, require_finite


def chunks[Item](items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    """Consecutive runs of ``size`` items; the last may be shorter."""
    return [items[start : start + size] for start in range(0, len(items), size)]


def fit_batches[Batch](
    model: nn.Module,
    loss: Callable[[Batch], Tensor],
    train: Sequence[Batch],
    validation: Sequence[Batch],
    schedule: Schedule,
    seed: int,
    checkpoints: Path | None,
) -> pd.DataFrame:
    """Leave ``model`` at its best validation epoch, and return both losses by epoch."""

    def losses(epoch: int) -> Iterator[Tensor]:
        order = np.random.default_rng([seed, epoch]).permutation(len(train))
        return (loss(train[index]) for index in order.tolist())

    def mean_loss(batches: Sequence[Batch]) -> Tensor:
        return torch.stack([loss(batch) for batch in batches]).mean()

    def evaluate() -> Tensor:
        return torch.stack([mean_loss(validation), mean_loss(train)])

    checkpoint = checkpoints / "model" if checkpoints else None
    history = fit(model, losses, evaluate, schedule, checkpoint=checkpoint)
    require_finite(history, type(model).__name__)
    return loss_curves(history)


def loss_curves(history: Array) -> pd.DataFrame:
    """Label a history whose columns are the validation loss and the training loss."""
    epochs = pd.RangeIndex(1, len(history) + 1, name="epoch")
    return pd.DataFrame(history, index=epochs, columns=["validation", "train"])
