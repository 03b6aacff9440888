"""Estimates of a density along the circle, beside the true one."""

from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes

from rhograph.reporting.colors import COLORS
from rhograph.reporting.glossary import EXPLAINED
from rhograph.reporting.style import Look, angle_axis, panels, text

MOST_GRAPHS = 6


def draw_estimates(
    out: Path, name: str, look: Look, estimates: pd.DataFrame, methods: list[str]
) -> None:
    """Write a figure with a panel for each of the first graphs."""
    graphs = [own for _, own in estimates.groupby("graph")][:MOST_GRAPHS]
    with panels(out, name, look, len(graphs), height=1.4, sharex=True) as axes:
        for axis, own in zip(axes, graphs, strict=True):
            draw_estimate(axis, own, methods)


def draw_estimate(axis: Axes, nodes: pd.DataFrame, methods: list[str]) -> None:
    """Draw one graph: degree as dots, ``methods`` and the true density as lines."""
    angle = nodes["angle"]
    degree = COLORS["degree"]
    axis.plot(angle, nodes["degree"], ".", color=degree, ms=2.8, mew=0, label=EXPLAINED["degree"])
    for method in methods:
        label = EXPLAINED[method]
        axis.plot(angle, nodes[method], color=COLORS[method], linewidth=0.8, label=label)
    axis.plot(angle, nodes["true"], color=COLORS["true"], linewidth=0.8, label="true density")
    axis.set(title=text(nodes["family"].iloc[0], "family"), ylabel="density / uniform")
    angle_axis(axis)
