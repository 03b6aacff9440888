"""Recovered maps beside the true ones, and the global mean temperature."""

from pathlib import Path

from rhograph.reporting.frames import read_frame
from rhograph.reporting.style import Look, panels
from rhograph.studies.geometry import map_panels

TEMPERATURE_LINES = {
    "plain mean": ("C3", "plain mean"),
    "volume_weights": ("C2", "rhograph's weights, from the arcs"),
    "Voronoi cells": ("C0", "Voronoi cells, from coordinates"),
}


def maps(out: Path, name: str, source: Path, look: Look) -> None:
    """Draw the maps from kNN graphs, a row for each region."""
    drawn = read_frame(source / "coordinates.csv").query("graph == 'kNN'")
    map_panels.draw_cases(out, name, look, drawn, by="region", height=1.05)


def temperature(out: Path, name: str, source: Path, look: Look) -> None:
    """Draw the true global mean by year, and by how much the means over the stations miss it."""
    years = read_frame(source / "years.csv").set_index("year")
    with panels(out, name, look, 2, min_width=2.2) as (means, misses):
        means.plot(years["truth"], color="0.1", label="true mean", zorder=3)
        for method, (color, label) in TEMPERATURE_LINES.items():
            means.plot(years[method], color=color, linewidth=0.7, label=label)
            misses.plot(years[method] - years["truth"], color=color, linewidth=0.7)
        means.set(xlabel="year", ylabel="mean anomaly (°C)")
        misses.set(xlabel="year", ylabel="error (°C)")
