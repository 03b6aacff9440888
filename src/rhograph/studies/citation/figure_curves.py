"""The thesis's Figure 4.2."""

from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes

from rhograph.reporting.colors import line_style
from rhograph.reporting.frames import read_frame
from rhograph.reporting.glossary import EXPLAINED
from rhograph.reporting.style import Look, palette, panels, text

# The test accuracy is the result, so its panel is the highest of a data set's stack.
HEIGHTS = {"test_accuracy": 2.0, "train_accuracy": 0.9, "test_loss": 0.9, "train_loss": 0.9}


def draw(out: Path, name: str, source: Path, look: Look) -> None:
    """Draw a stack of curves for each data set. A control is dashed, in its model's colour."""
    curves = read_frame(source / "curves.csv")
    colors = palette(curves["model"])
    shown = [(dataset, metric) for dataset in curves["dataset"].unique() for metric in HEIGHTS]
    heights = list(HEIGHTS.values())
    with panels(out, name, look, len(shown), min_width=1.05, height=heights, sharex=True) as axes:
        for axis, (dataset, metric) in zip(axes, shown, strict=True):
            own = curves[(curves["dataset"] == dataset) & (curves["metric"] == metric)]
            _draw_metric(axis, own, colors, ceiling=1 if metric.endswith("accuracy") else None)
            if metric == "test_accuracy":
                _zoom_to_the_end(axis, own)
                axis.set_title(text(dataset, "dataset"))
            if axis.get_subplotspec().is_first_col():  # type: ignore[union-attr]
                axis.set_ylabel(metric.replace("_", " "))
            axis.set_xlabel("epoch")
            axis.locator_params("x", integer=True)


def _draw_metric(
    axis: Axes, curves: pd.DataFrame, colors: dict[str, str], ceiling: float | None
) -> None:
    for model in curves["model"].unique():
        own = curves[curves["model"] == model]
        color = colors[model]
        label = EXPLAINED[model]
        axis.plot(own["epoch"], own["mean"], line_style(model), color=color, label=label)
        low = (own["mean"] - own["std"]).clip(lower=0)
        high = (own["mean"] + own["std"]).clip(upper=ceiling)
        axis.fill_between(own["epoch"], low, high, color=color, alpha=0.1, linewidth=0)


def _zoom_to_the_end(axis: Axes, curves: pd.DataFrame) -> None:
    """Span the models' last and best accuracies, which the first epochs' rise would flatten."""
    last = curves.loc[curves["epoch"] == curves["epoch"].max(), "mean"].dropna()
    if last.empty:  # every run diverged
        return
    lowest = last.min()
    highest = curves["mean"].max()
    spread = max(highest - lowest, 0.02)
    axis.set_ylim(max(lowest - 0.35 * spread, 0), min(highest + 0.15 * spread, 1.005))
    axis.locator_params("y", steps=[1, 2, 5, 10])
