"""The models and corrections that ``rhograph classify`` could default to, on validation nodes."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import get_args

import numpy as np
import pandas as pd

from rhograph._types import Array
from rhograph.classify.candidates import shortlist, train_candidates
from rhograph.classify.ensemble import combine, weigh
from rhograph.classify.names import Candidate, Correction
from rhograph.classify.node_training import Trained
from rhograph.datasets.dataset import Dataset
from rhograph.estimation.estimate import estimate_density
from rhograph.nn.device import pick_device
from rhograph.operators.shift import shift_operator

FOLDS = 5


def train(out: Path, dataset: Path, seed: int, device: str) -> None:
    """Store each candidate's validation accuracy under each correction."""
    rng = np.random.default_rng(seed)
    where = pick_device(device)
    data = redrawn(Dataset.load(dataset), rng)
    nodes = rng.permutation(data.nodes("validation"))
    rows: list[tuple[str, str, float, float]] = []
    for correction in get_args(Correction):
        density = None if correction == "none" else estimate_density(data.adjacency, correction)
        trained = train_candidates(data, shift_operator(data.adjacency, density), seed, where)
        for name, found in trained.items():
            rows.append((correction, name, found.epoch, found.accuracy(data, "validation")))
        rows.append((correction, "auto", np.nan, accuracy_of_auto(trained, data, nodes)))
    runs = pd.DataFrame(rows, columns=["density", "model", "epoch", "validation"])
    runs.assign(seed=seed).to_csv(out / "runs.csv", index=False)


def redrawn(data: Dataset, rng: np.random.Generator) -> Dataset:
    """Deal each class's training and validation nodes anew, and hide the test labels."""
    data = data.without_test_labels()
    split = data.split.copy()
    for label in range(len(data.classes)):
        members = np.flatnonzero((data.labels == label) & (split >= 0))
        split[members] = rng.permutation(split[members])
    return replace(data, split=split)


def accuracy_of_auto(trained: Mapping[Candidate, Trained], data: Dataset, nodes: Array) -> float:
    """Each fifth of the validation nodes is predicted by the models that the others would join.

    Scoring the nodes that chose and weighed the models would flatter the result.
    """
    if len(nodes) < FOLDS:
        return np.nan
    hits = 0
    for held_out in np.array_split(nodes, FOLDS):
        split = data.split.copy()
        split[held_out] = -1
        rest = replace(data, split=split)
        chosen = [trained[name] for name in shortlist(rest, lambda name: trained[name])]
        finite = np.array([found.probabilities for found in chosen if not np.isnan(found.score)])
        judges = rest.nodes("validation")
        weights = weigh(finite[:, judges], data.labels[judges])
        predicted = combine(finite[:, held_out], weights).argmax(axis=1)
        hits += int(np.sum(predicted == data.labels[held_out]))
    return hits / len(nodes)
