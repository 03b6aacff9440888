"""The modern protocol: tuned classifiers with and without density correction."""

import csv
from functools import partial
from pathlib import Path
from typing import cast

from rhograph._types import Array
from rhograph.classify import builtin
from rhograph.classify.any_model import train_model
from rhograph.classify.names import Network
from rhograph.datasets.dataset import Dataset
from rhograph.estimation.network import learned_density
from rhograph.nn.device import pick_device


def network_and_density(variant: str, data: Dataset, weights: Path) -> tuple[Network, Array | None]:
    """The network and the density behind a name such as ``gcn`` or ``mixed_density``."""
    network = cast(Network, variant.removesuffix("_density"))
    density = None
    if variant.endswith("_density"):
        density = learned_density(data.adjacency, weights / "density.safetensors")
    return network, density


def train(
    out: Path,
    dataset: Path,
    weights: Path,
    recipes: dict[str, dict[str, float | str]],
    seed: int,
    device: str,
    checkpoints: Path | None = None,
) -> None:
    """Store each variant's accuracies at the epoch that its validation nodes chose."""
    where = pick_device(device)
    data = Dataset.load(dataset)
    with (out / "runs.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["model", "seed", "epoch", "validation", "accuracy"])
        for variant in sorted(recipes):
            network, density = network_and_density(variant, data, weights)
            build = partial(getattr(builtin, network), **recipes[variant])
            checkpoint = checkpoints / variant if checkpoints else None
            found = train_model(build, data, density, {}, seed, where, checkpoint=checkpoint)
            accuracies = [found.accuracy(data, split) for split in ("validation", "test")]
            writer.writerow([variant, seed, found.epoch, *accuracies])
