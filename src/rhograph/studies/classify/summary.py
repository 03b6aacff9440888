"""The table of ``rhograph classify``."""

from pathlib import Path

import pandas as pd

from rhograph.reporting.frames import gather_datasets
from rhograph.reporting.intervals import half_interval


def summarize(out: Path, names: list[str], runs: list[Path]) -> None:
    """Store each data set's mean scores, and the candidate that most often weighed most."""
    scores = gather_datasets(names, runs, "runs.csv")
    scores.to_csv(out / "runs.csv", index=False)
    table = scores.groupby("dataset", sort=False).agg(
        leader=("model", _usual_leader),
        accuracy=("accuracy", "mean"),
        interval=("accuracy", half_interval),
        gcn=("gcn", "mean"),
        auc=("auc", "mean"),
        calibration_error=("calibration_error", "mean"),
    )
    table.to_csv(out / "classify.csv")


def _usual_leader(models: pd.Series) -> str:
    leaders = models.str.split(r"\+| and ", regex=True).str[0]
    return str(leaders.mode()[0])
