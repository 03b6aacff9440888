"""Searching for a classifier's settings with Optuna, on validation nodes alone."""

import json
from dataclasses import asdict
from functools import partial
from pathlib import Path

from rhograph.classify.node_training import train_classifier
from rhograph.classify.recipes import Recipe
from rhograph.datasets.dataset import Dataset
from rhograph.nn.device import pick_device
from rhograph.operators.shift import shift_operator
from rhograph.studies.search.loop import find_best
from rhograph.studies.search.space import STARTED, STARTS, suggest
from rhograph.studies.tuned.train import network_and_density


def search(
    out: Path,
    dataset: Path,
    weights: Path,
    variant: str,
    trials: int,
    device: str,
    checkpoints: Path,
) -> None:
    """Store every trial and the winner."""
    where = pick_device(device)
    data = Dataset.load(dataset).without_test_labels()
    network, density = network_and_density(variant, data, weights)
    operator = shift_operator(data.adjacency, density)

    def score(recipe: Recipe, seed: int) -> float:
        return train_classifier(network, data, operator, recipe, seed, where).score

    starts = [dict(zip(STARTED[network], start, strict=True)) for start in STARTS[network]]
    point = partial(suggest, network=network, classes=len(data.classes))
    found = find_best(point, score, trials, checkpoints / "scores", starts)
    record = {
        "variant": variant,
        "recipe": asdict(found.winner),
        "score": found.score,
        "trainings": found.trainings,
    }
    (out / "search.json").write_text(json.dumps(record, indent=1))
