"""``rhograph classify`` with its defaults, scored on a data set's test nodes."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from rhograph._types import Array
from rhograph.classify.prediction import predict
from rhograph.datasets.dataset import Dataset
from rhograph.datasets.extras import load_splits
from rhograph.datasets.structural_features import are_structural

BINS = 10  # of equal width, for the calibration error


def run(out: Path, dataset: Path, seed: int, device: str) -> None:
    """Store the scores of one seed, on the split of that number or else taking them in turn."""
    data = Dataset.load(dataset)
    splits = load_splits(dataset, data)
    data = replace(data, split=splits[seed % len(splits)])
    has_features = not are_structural(data.features, data.adjacency)
    found = predict(data, seed=seed, device=device, has_features=has_features, fixed_split=True)
    nodes = data.nodes("test")
    hits = found.labels[nodes] == data.labels[nodes]
    row = {
        "model": found.model,
        "accuracy": found.accuracy,
        "gcn": found.gcn_accuracy,
        "auc": found.auc,
        "calibration_error": calibration_error(found.confidence[nodes], hits),
    }
    pd.DataFrame([row]).to_csv(out / "runs.csv", index=False)


def calibration_error(confidence: Array, hits: Array) -> float:
    """The mean gap between confidence and accuracy, among predictions of like confidence.

    >>> calibration_error(np.array([0.75, 0.75, 1.0, 1.0]), np.array([True, False, True, True]))
    0.125
    """
    bins = (confidence * BINS).astype(int).clip(max=BINS - 1)
    return float(np.abs(np.bincount(bins, confidence - hits)).sum() / len(hits))
