"""From each graph's errors to geometric-mean ratios to degree's error."""

from pathlib import Path

import numpy as np
import pandas as pd

from rhograph.reporting.frames import gather

METHODS = ["PNet", "learned", "shipped", "kernel"]
TRAINED_ON = ("uniform", "peak")  # the grid's other families are new to the learned estimator
HEADLINE_DEGREES = (10, 30)


def summarize(out: Path, runs: list[Path]) -> None:
    """Store the means for each cell of the grid, and for each space on the unseen families."""
    errors = gather(runs, "errors.csv")
    cells = _geometric_means(errors, ["space", "family", "nodes", "mean_degree"])
    cells.to_csv(out / "density_grid.csv")
    unseen = ~errors["family"].isin(TRAINED_ON) & errors["mean_degree"].between(*HEADLINE_DEGREES)
    headline = _geometric_means(errors[unseen], ["space"])
    worst = cells[["learned_ratio", "shipped_ratio"]].groupby("space", sort=False).max()
    worst.columns = ["learned_worst_cell", "shipped_worst_cell"]
    headline.join(worst, how="right").to_csv(out / "density.csv")


def _geometric_means(errors: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Average degree's error, and each method's ratio to it, over the graphs that share keys."""
    ratios = errors[METHODS].div(errors["degree"], axis=0).add_suffix("_ratio")
    ratios.insert(0, "degree_error", errors["degree"])
    logs = np.log(ratios.clip(lower=1e-6))
    return np.exp(logs.groupby([errors[key] for key in keys], sort=False).mean())
