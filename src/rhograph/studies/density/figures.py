"""The density estimators compared."""

from pathlib import Path

import numpy as np
import seaborn as sns

from rhograph.reporting.estimates import draw_estimates
from rhograph.reporting.frames import read_frame
from rhograph.reporting.glossary import EXPLAINED
from rhograph.reporting.sheet import PLAIN_SIZE
from rhograph.reporting.style import Look, panels, text

METHODS = ("PNet", "learned", "kernel")
MAP_TITLES = {"reference": "from coordinates", "learned": "from the edges alone"}
LABELS = 1.9  # inches for the rows' names
CELL = 0.28  # inches for a cell with a number; a narrower one has its colour alone


def grid(out: Path, name: str, source: Path, look: Look) -> None:
    """Draw each estimator's error over degree's, as a geometric mean over sizes."""
    cells = read_frame(source / "density_grid.csv")
    families = cells["family"].map(lambda family: text(family, "family"))
    cells["row"] = cells["space"] + ", " + families.str.replace("generalised", "gen.")
    height = 0.135 * cells["row"].nunique() + 0.8
    needed = LABELS + CELL * len(METHODS) * cells["mean_degree"].nunique()
    numbered = look["width"] >= needed * look["size"] / PLAIN_SIZE
    with panels(out, name, look, len(METHODS), min_width=0.1, height=height, sharey=True) as axes:
        for axis, method in zip(axes, METHODS, strict=True):
            cells["log"] = np.log(cells[f"{method}_ratio"])
            logs = cells.pivot_table("log", index="row", columns="mean_degree", sort=False)
            sns.heatmap(
                logs.map(np.exp).rename(columns="{:g}".format),
                annot=numbered,
                fmt=".2f",
                annot_kws={"size": "small"},
                cmap="vlag",
                vmin=0,
                vmax=2,
                cbar=False,
                xticklabels=1 if numbered else 2,
                yticklabels=True,
                ax=axis,
            )
            title = EXPLAINED[method].replace(": ", ":\n") if numbered else method
            axis.set(title=title, xlabel="", ylabel="")
            axis.tick_params(length=0)
            axis.tick_params("x", labelrotation=0 if numbered else 90)
        axes[1].set_xlabel("mean degree")
        colors = axes[0].collections[0]
        bar = axes[0].figure.colorbar(
            colors, ax=axes, location="bottom", pad=0.01, aspect=35, extend="max"
        )
        bar.set_label("error / degree's error")


def examples(out: Path, name: str, source: Path, look: Look) -> None:
    """Draw the estimates from edges alone on a few circles."""
    draw_estimates(out, name, look, read_frame(source / "estimates.csv"), ["PNet", "learned"])


def places(out: Path, name: str, source: Path, look: Look) -> None:
    """Draw the density of real places, from coordinates and from edges alone."""
    points = read_frame(source / "places.csv").sort_values("reference")
    height = (
        0.36 * look["width"] * PLAIN_SIZE / look["size"]
    )  # a map's shape, whatever the type size
    with panels(out, name, look, 2, columns=1, height=height, sharex=True) as axes:
        for axis, method in zip(axes, MAP_TITLES, strict=True):
            logs = np.log10(points[method])
            dots = axis.scatter(
                points["east"],
                points["north"],
                s=0.6 * look["width"],
                c=logs - logs.mean(),
                cmap="rocket",
                vmin=-1,
                vmax=1,
                linewidths=0,
            )
            axis.set(title=MAP_TITLES[method], xlabel="longitude", ylabel="latitude")
            axis.set_aspect("equal")
        label = "log₁₀ density, centred"
        axes[0].figure.colorbar(dots, ax=axes, shrink=0.6, label=label, extend="both")
