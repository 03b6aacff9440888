"""Accuracy against the contrast of the sampling."""

from pathlib import Path

from rhograph.reporting.colors import BLACK, GREY
from rhograph.reporting.frames import read_frame
from rhograph.reporting.intervals import half_interval
from rhograph.reporting.style import Look, panels

LINES = {
    "mean pool": (GREY, "-"),
    "mean pool, trained uneven": (GREY, "--"),
    "max pool": ("C1", "-"),
    "max pool, trained uneven": ("C1", "--"),
    "corrected": ("C2", "-"),
    "corrected, true density": (BLACK, ":"),
}
SHIFT = 1.05  # between neighbouring methods, so that their bars do not cover each other


def draw(out: Path, name: str, source: Path, look: Look) -> None:
    """Draw a line for each method, in a panel for each model."""
    scores = read_frame(source / "accuracies.csv")
    contrasts = sorted(scores["contrast"].unique())
    ticks = ["even", *(f"{contrast:g}×" for contrast in contrasts[1:])]
    models = scores.groupby("model", sort=False)
    with panels(out, name, look, len(models), height=2.1, sharex=True, sharey=True) as axes:
        for axis, (model, own) in zip(axes, models, strict=True):
            for place, (method, (color, style)) in enumerate(LINES.items()):
                seeds = own[own["method"] == method].groupby("contrast")["accuracy"]
                means = seeds.mean()
                places = means.index * SHIFT ** (place - (len(LINES) - 1) / 2)
                axis.plot(places, means, style, color=color, marker=".", label=method)
                half = seeds.agg(half_interval)
                axis.vlines(places, means - half, means + half, color, linewidth=0.6, alpha=0.6)
            axis.set(title=model, xscale="log", xlabel="density contrast", ylabel="test accuracy")
            axis.set_xticks(contrasts, ticks)
            axis.minorticks_off()
