"""Sampled graphs beside their limits."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from rhograph.reporting.frames import read_frame
from rhograph.reporting.style import Look, angle_axis, log_y_axis, palette, panels

SPECTRA = [
    ("mild", "eigenvalue_error", "mildly uneven: eigenvalues", "error to its own limit"),
    ("mild", "eigenspace_sine", "mildly uneven: eigenvectors", "sine of largest angle"),
    ("strong", "eigenvalue_error", "strongly uneven: eigenvalues", "error to the exact ones"),
]
BINS = np.linspace(-np.pi, np.pi, 61)
STRIPS = {"graph": -0.15, "limit": -0.4}  # their heights under the density


def spectra(out: Path, name: str, source: Path, look: Look) -> None:
    """Draw the errors of eigenvalues and eigenvectors against the number of nodes."""
    errors = read_frame(source / "limit_spectra.csv")
    colors = palette(errors["operator"])
    sizes = errors["nodes"].unique()
    with panels(out, name, look, len(SPECTRA), min_width=1.9) as axes:
        for axis, (unevenness, column, title, label) in zip(axes, SPECTRA, strict=True):
            shown = errors[errors["unevenness"] == unevenness]
            for operator, own in shown.groupby("operator", sort=False):
                color = colors[str(operator)]
                axis.loglog(own["nodes"], own[column], "o-", color=color, label=operator)
            axis.set(title=title, xlabel="nodes", ylabel=label)
            log_y_axis(axis)
            axis.set_xticks(sizes, [f"{size:,}" for size in sizes])
            axis.set_xticks([], minor=True)


def dynamics(out: Path, name: str, source: Path, look: Look) -> None:
    """Draw the graph's walk above its clusters, each beside the limit's."""
    times = read_frame(source / "walkers.csv").groupby("time")
    powers = read_frame(source / "clusters.csv").groupby("power")
    with panels(out, name, look, 2 * len(times), min_width=1.05, height=[1.4, 1.4]) as axes:
        for axis, (time, own) in zip(axes[::2], times, strict=True):
            _draw_walkers(axis, own)
            axis.set_title(f"time {time}")
        for axis, (power, own) in zip(axes[1::2], powers, strict=True):
            _draw_clusters(axis, own)
            axis.set_title(f"clusters,\n$ν = ρ^{{{power}}}$")
        axes[0].set_ylabel("density of walkers")
        axes[1].set_yticks([0.5, *STRIPS.values()], ["ρ", *STRIPS])


def _draw_walkers(axis: Axes, walkers: pd.DataFrame) -> None:
    axis.hist(walkers["graph"], list(BINS), density=True, color="0.7", label="graph's walk")
    limit, _ = np.histogram(walkers["limit"], BINS, density=True)
    axis.plot((BINS[:-1] + BINS[1:]) / 2, limit, color="C3", label="limit diffusion")
    angle_axis(axis)


def _draw_clusters(axis: Axes, nodes: pd.DataFrame) -> None:
    axis.plot(nodes["angle"], nodes["density"] / nodes["density"].max(), color="0.1")
    for side, height in STRIPS.items():
        colors = [f"C{cluster}" for cluster in nodes[side]]
        heights = np.full(len(nodes), height)
        axis.scatter(nodes["angle"], heights, s=40, c=colors, marker="|", rasterized=True)
    axis.set(ylim=(-0.55, 1.05), yticks=[])
    angle_axis(axis)
