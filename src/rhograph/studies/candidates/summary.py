"""The candidates' table."""

from pathlib import Path

import pandas as pd

from rhograph.reporting.comparison import compare
from rhograph.reporting.frames import gather_datasets


def summarize(out: Path, names: list[str], runs: list[Path]) -> None:
    """Store each candidate's mean validation accuracy, by data set and over all of them."""
    scores = gather_datasets(names, runs, "runs.csv")
    scores["accuracy"] = scores["validation"]
    corrections = scores.groupby("density", sort=False)
    rows = pd.concat(compare(own, {}).assign(density=name) for name, own in corrections)
    rows["mean"] = rows["mean"].where(rows["diverged"] == 0)
    keys = ["dataset", "density"]
    order = pd.MultiIndex.from_frame(scores[keys].drop_duplicates())
    means = rows.pivot(index=keys, columns="model", values="mean")
    means = means.loc[order, scores["model"].unique()]
    overall = means.groupby("density", sort=False).mean(skipna=False)
    table = pd.concat([means, pd.concat({"(mean)": overall}, names=["dataset"])])
    table.to_csv(out / "candidates.csv")
