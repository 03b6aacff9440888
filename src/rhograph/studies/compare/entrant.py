"""One of the config's models on one data set, as `compare` and its search train it."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from rhograph.classify.any_model import train_model
from rhograph.classify.node_training import Trained
from rhograph.classify.seeding import seed_everything
from rhograph.datasets.calling import named_callable
from rhograph.datasets.extras import load_splits
from rhograph.datasets.graph_set import load_any
from rhograph.nn.device import pick_device

SEEDS_APART = 100_000  # from one split to the next, so that no two runs share their first weights

type Choice = dict[str, dict[str, Any]]  # a search's values for the keywords and the training


class Entrant:
    """A model's call and fixed settings, with a data set's density and its task on each split."""

    def __init__(
        self,
        dataset: Path,
        density: Path,
        device: str,
        function: str,
        keywords: dict[str, Any],
        training: dict[str, Any],
        metric: str,
    ) -> None:
        data = load_any(dataset)
        self.tasks = [replace(data, split=split) for split in load_splits(dataset, data)]
        with np.load(density / "density.npz") as stored:
            self.densities = {"none": None, "density": stored["density"]}
            self.method = str(stored["method"])
        seed_everything(0)  # its module may draw numbers when it is imported
        self.build = partial(named_callable(function), **keywords)
        self.training = training
        self.metric = metric
        self.device = pick_device(device)

    def train(
        self, split: int, correction: str, seed: int, choice: Choice, checkpoint: Path | None = None
    ) -> Trained:
        """Train a new model without sight of the test labels. The correction changes no seed."""
        return train_model(
            partial(self.build, **choice.get("keywords", {})),
            self.tasks[split].without_test_labels(),
            self.densities[correction],
            {**self.training, **choice.get("training", {})},
            seed + SEEDS_APART * split,
            self.device,
            self.metric,
            checkpoint,
        )
