"""How much accuracy each method loses between even and uneven samples."""

from pathlib import Path

import pandas as pd

from rhograph.reporting.frames import gather
from rhograph.reporting.intervals import half_interval
from rhograph.studies.resampling.settings import EVEN

VARIANT = ["model", "method"]


def summarize(out: Path, runs: list[Path], contrast: float) -> None:
    """Store all accuracies, and what is lost at ``contrast``, with its interval over seeds."""
    scores = gather(runs, "accuracies.csv")
    scores.to_csv(out / "accuracies.csv", index=False)
    by_contrast = scores.pivot_table("accuracy", [*VARIANT, "seed"], "contrast", sort=False)
    by_seed = pd.DataFrame({"even": by_contrast[EVEN], "uneven": by_contrast[contrast]})
    by_seed["lost"] = by_seed["even"] - by_seed["uneven"]
    groups = by_seed.groupby(VARIANT, sort=False)
    table = groups.mean().assign(interval=groups["lost"].agg(half_interval))
    uncorrected = table["lost"].xs("mean pool", level="method")
    table["ratio_to_mean_pool"] = table["lost"].div(
        uncorrected.where(uncorrected > 0), level="model"
    )
    table.to_csv(out / "resampling.csv")
