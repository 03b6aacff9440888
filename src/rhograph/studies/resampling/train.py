"""Train one kind of layer in four ways, and test each at every contrast."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from rhograph._types import Array
from rhograph.nn.corrected import DensityCorrected
from rhograph.nn.device import pick_device
from rhograph.nn.training import Schedule, fit, require_finite
from rhograph.studies.resampling.clouds import Clouds
from rhograph.studies.resampling.digits import Batch, Digits
from rhograph.studies.resampling.network import POOLS, Network
from rhograph.studies.resampling.settings import EVEN

type Predict = Callable[[Batch], Tensor]


def run(
    out: Path,
    clouds: Path,
    model: str,
    seed: int,
    device: str,
    hidden: int,
    epochs: int,
    lr: float,
    decay: float,
) -> None:
    """Store the test accuracy of each method at each contrast."""
    digits = Digits(pick_device(device))
    schedule = Schedule(epochs, lr, decay)
    methods = trained_methods(
        digits, Clouds.load(clouds / "train.npz"), model, hidden, schedule, seed
    )
    scores = accuracies(methods, digits, "test", Clouds.load(clouds / "test.npz"), seed)
    scores.assign(model=model, seed=seed).to_csv(out / "accuracies.csv", index=False)


def trained_methods(
    digits: Digits, clouds: Clouds, model: str, hidden: int, schedule: Schedule, seed: int
) -> dict[str, Predict]:
    """The baselines, and the first of them corrected. All start from the same weights."""
    even = np.flatnonzero(clouds.contrast == EVEN)
    every = np.arange(len(clouds.contrast))
    networks = {}
    for suffix, allowed in ("", even), (", trained uneven", every):
        for pool in POOLS:
            torch.manual_seed(seed)
            network = Network(model, pool, hidden).to(digits.device)
            _train(network, digits, clouds, allowed, schedule, seed)
            networks[f"{pool} pool{suffix}"] = network
    methods: dict[str, Predict] = {name: partial(_plain, own) for name, own in networks.items()}
    corrected = DensityCorrected(networks["mean pool"])
    methods["corrected"] = partial(_corrected, corrected, "arcs")
    methods["corrected, true density"] = partial(_corrected, corrected, "true")
    return methods


@torch.no_grad()
def accuracies(
    methods: dict[str, Predict], digits: Digits, split: str, clouds: Clouds, seed: int
) -> pd.DataFrame:
    """Each method's accuracy at each contrast. All see the same digits on the same clouds."""
    rows: list[tuple[str, float, float]] = []
    for contrast in np.unique(clouds.contrast):
        allowed = np.flatnonzero(clouds.contrast == contrast)
        right = dict.fromkeys(methods, 0)
        for batch in digits.deal(split, clouds, allowed, np.random.default_rng(seed)):
            for method, predict in methods.items():
                right[method] += int((predict(batch).argmax(dim=1) == batch.labels).sum())
        total = len(digits.members(split))
        rows.extend((method, contrast, count / total) for method, count in right.items())
    return pd.DataFrame(rows, columns=["method", "contrast", "accuracy"])


def _train(
    network: Network, digits: Digits, clouds: Clouds, allowed: Array, schedule: Schedule, seed: int
) -> None:
    """Leave the network at its best epoch on the validation digits, on the same kind of cloud."""
    validation = list(digits.deal("validation", clouds, allowed, np.random.default_rng(seed)))

    def loss(batch: Batch) -> Tensor:
        return cross_entropy(_plain(network, batch), batch.labels)

    def losses(epoch: int) -> Iterator[Tensor]:
        rng = np.random.default_rng([seed, epoch + 1])
        return map(loss, digits.deal("train", clouds, allowed, rng))

    def evaluate() -> Tensor:
        return torch.stack([loss(batch) for batch in validation]).mean()[None]

    require_finite(fit(network, losses, evaluate, schedule), "resampling")


def _plain(network: Network, batch: Batch) -> Tensor:
    return network(batch.x, batch.edge_index, batch.batch)


def _corrected(network: DensityCorrected, source: str, batch: Batch) -> Tensor:
    return network(batch.x, batch.edge_index, batch.batch, density=batch.densities[source])
