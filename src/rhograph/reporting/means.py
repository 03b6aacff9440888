"""Methods side by side, as means with their intervals."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes

from rhograph.reporting.intervals import share_interval
from rhograph.reporting.style import Look, palette, panels, text


def draw_means(axis: Axes, runs: pd.DataFrame, method: str, score: str, order: list[str]) -> None:
    """Give each method a row: its runs' scores as pale dots, then their mean and 95% interval."""
    colors = palette(order)
    for row, name in enumerate(order):
        scores = runs.loc[runs[method] == name, score].dropna()
        color = colors[name]
        axis.scatter(scores, [row + 0.25] * len(scores), s=5, color=color, alpha=0.5, linewidths=0)
        axis.plot(share_interval(scores), [row, row], color=color)
        axis.plot(scores.mean(), row, "o", color=color)
    axis.set_yticks(range(len(order)), [text(name, method) for name in order])
    axis.set_ylim(len(order) - 0.4, -0.6)
    axis.locator_params("x", nbins=3)


def draw_scores(
    out: Path,
    name: str,
    look: Look,
    runs: pd.DataFrame,
    method: str,
    score: str,
    labels: Mapping[str, str],
) -> None:
    """Save a figure with ``draw_means`` for each data set, whose axis ``labels`` names."""
    order = list(runs[method].unique())
    datasets = runs.groupby("dataset", sort=False)
    height = 0.6 + 0.22 * len(order)
    with panels(out, name, look, len(datasets), min_width=2, height=height, sharey=True) as axes:
        for axis, (dataset, own) in zip(axes, datasets, strict=True):
            draw_means(axis, own, method, score, order)
            axis.set(title=text(dataset, "dataset"), xlabel=labels[str(dataset)])
