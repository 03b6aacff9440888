"""From one accuracy a seed to means, intervals and paired tests."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from rhograph.reporting.intervals import holm, paired_p, share_interval


def compare(
    runs: pd.DataFrame, references: Mapping[str, Callable[[str], str | None]]
) -> pd.DataFrame:
    """One row a data set and model, from dataset, model, seed, epoch, validation and accuracy.

    A run whose accuracy is NaN has diverged: it is counted, and left out of everything else.
    Each of ``references`` names the model that a model is tested against, seed by seed, and adds
    ``diff_NAME`` and ``p_NAME``. All the tests together are one family for Holm's correction.
    With a column ``split``, intervals and tests count the rows of ``samples_of``.
    Differences that are the same for every seed have no p-value, and intervals end at 0 and 1.
    """
    scores = samples_of(runs).pivot(index="sample", columns=["dataset", "model"], values="accuracy")
    rows = []
    for (dataset, model), group in runs.groupby(["dataset", "model"], sort=False):
        finished = group.dropna(subset="accuracy")
        low, high = share_interval(scores[dataset, model].dropna())
        row = {
            "dataset": dataset,
            "model": model,
            "epoch": finished["epoch"].quantile(0.5, interpolation="lower"),
            "mean": finished["accuracy"].mean(),
            "std": finished["accuracy"].std(),
            "seeds": len(finished),
            "diverged": len(group) - len(finished),
            "ci_low": low,
            "ci_high": high,
            "validation": finished["validation"].mean(),
        }
        for name, reference_of in references.items():
            reference = reference_of(str(model))
            if reference in (None, model):
                row[f"diff_{name}"] = np.nan
                row[f"p_{name}"] = np.nan
            else:
                paired = (scores[dataset, model] - scores[dataset, reference]).dropna()
                row[f"diff_{name}"] = np.round(paired.mean(), 6)  # accuracies are float32
                row[f"p_{name}"] = paired_p(paired)
        rows.append(row)
    table = pd.DataFrame(rows)
    tests = [f"p_{name}" for name in references]
    table[tests] = holm(table[tests])
    return table


def samples_of(runs: pd.DataFrame) -> pd.DataFrame:
    """One row a seed or, where a data set has several splits, one a split.

    The seeds of a split share its test nodes, so they count once, by their mean.
    """
    sample = runs["seed"]
    if "split" in runs:
        has_one_split = runs.groupby("dataset")["split"].transform("nunique") == 1
        sample = sample.where(has_one_split, runs["split"])
    groups = runs.assign(sample=sample).groupby(["dataset", "model", "sample"], sort=False)
    return groups[["epoch", "validation", "accuracy"]].mean().reset_index()
