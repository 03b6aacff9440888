"""The networks' accuracies, beside those of two classifiers that never see an edge."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression

from rhograph.datasets.extras import drawn_splits
from rhograph.datasets.graph_set import GraphSet
from rhograph.reporting.frames import gather
from rhograph.reporting.intervals import half_interval

BASELINES = {"count of nodes": LogisticRegression, "commonest class": DummyClassifier}


def summarize(out: Path, runs: list[Path], graphs: Path, repeats: int) -> None:
    """Store each split's accuracies, and their means with intervals over the splits."""
    baselines = baseline_accuracies(GraphSet.load(graphs), repeats)
    scores = pd.concat([gather(runs, "accuracies.csv"), baselines])
    scores.to_csv(out / "accuracies.csv", index=False)
    scores["gain"] = scores["corrected"] - scores["plain"]
    table = scores.groupby("model", sort=False).agg(
        plain=("plain", "mean"),
        interval=("plain", half_interval),
        corrected=("corrected", "mean"),
        gain=("gain", "mean"),
        gain_interval=("gain", half_interval),
    )
    table.to_csv(out / "proteins.csv")


def baseline_accuracies(data: GraphSet, repeats: int) -> pd.DataFrame:
    """The test accuracy on each split of classifiers that see only a graph's log size."""
    sizes = np.log(np.bincount(data.graph_of))[:, None]
    rows = []
    for seed, split in enumerate(drawn_splits(data.labels, repeats=repeats)):
        task = replace(data, split=split)
        train = task.members("train")
        test = task.members("test")
        for name, make in BASELINES.items():
            fitted = make().fit(sizes[train], data.labels[train])
            rows.append((name, seed, fitted.score(sizes[test], data.labels[test])))
    return pd.DataFrame(rows, columns=["model", "split", "plain"])
