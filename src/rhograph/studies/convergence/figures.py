"""The convergence checks, on logarithmic axes."""

import textwrap
from itertools import cycle
from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes

from rhograph.reporting.frames import read_frame
from rhograph.reporting.style import Look, palette, panels

LABELS = {
    "Theorem 3.1": ("ball average", "radius", "relative error"),
    "Theorem 3.2": ("sampling error", "nodes", "error, 95% quantile"),
    "Theorem 4.1": ("meaning of a degree", "nodes", "relative gap"),
    "Section 4.1, as is": ("effect of density", "radius", "uncorrected − corrected"),
    "Section 4.1, scaled": ("effect in the limit", "radius", "uncorrected − corrected"),
    "Theorem 3.4": ("spectral radius", "nodes", "largest eigenvalue"),
}
SERIES = {
    "real to volume": "corrected, to volume",
    "observed to probability": "plain, to probability",
    "observed to volume": "plain, to volume",
}
LONGEST_LABEL = 21  # letters in a line of a legend
STROKES = ("o-", "x--", "s:", "+-.")  # some curves coincide


def draw(out: Path, name: str, source: Path, look: Look) -> None:
    """Draw a panel for each check."""
    checks = read_frame(source / "curves.csv").groupby("check", sort=False)
    with panels(out, name, look, len(checks), height=2.25, legend=False) as axes:
        for axis, (check, own) in zip(axes, checks, strict=True):
            _draw_series(axis, own)
            subject, across, up = LABELS[str(check)]
            axis.set(title=f"{subject}\n({check})", xlabel=across, ylabel=up)


def _draw_series(axis: Axes, curves: pd.DataFrame) -> None:
    colors = palette(curves["series"])
    for series, stroke in zip(colors, cycle(STROKES)):
        own = curves[curves["series"] == series]
        label = textwrap.fill(SERIES.get(series, series), LONGEST_LABEL)
        axis.loglog(own["x"], own["y"], stroke, color=colors[series], markersize=3, label=label)
    axis.xaxis.set_minor_formatter("")
    low, high = axis.get_ylim()
    axis.set_ylim(low, low * max(high / low, 18) ** 1.6)  # two decades, and room for the legend
    legend = axis.legend(loc="upper left", handlelength=1.2, borderaxespad=0, labelspacing=0.15)
    legend.set_in_layout(False)
