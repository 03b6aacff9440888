"""A sweep as a short table: its one measure, for each value of the parameter."""

from pathlib import Path

import pandas as pd

from rhograph.reporting.tables import best, cell, rounded, write_table
from rhograph.reporting.titles import heading, title
from rhograph.studies.sweeps.measure import Measure, read_sweep

MOST_VALUES = 6  # that fit side by side; more become rows


def short(out: Path, name: str, caption: str, source: Path, measure: Measure) -> None:
    """Write the whole sweep as CSV, and its measure alone as Markdown and LaTeX."""
    sweep = read_sweep(source, name, measure)
    points = sweep.points.copy()
    points["text"] = list(
        map(_with_interval, points["y"], points["low"], points["high"], strict=True)
    )
    points["bold"] = False
    for role, column in {"panel": measure.get("panel"), "line": measure.get("lines")}.items():
        points[role] = [title(value, column) for value in points[role]]

    caption += f" Cells: {sweep.label} by {sweep.parameter}"
    caption += ", with its 95% interval." if points["low"].notna().any() else "."
    if word := measure.get("best"):
        groups = [points["panel"], points["line"]]
        points["bold"] = best(points[["y"]].map(rounded), word == "highest", groups)["y"]
        caption += f" Bold: the {word} over the swept values."

    names = {
        "panel": heading(measure.get("panel") or ""),
        "line": heading(measure.get("lines") or ""),
        "value": sweep.parameter,
    }
    if not measure.get("lines"):
        points["line"] = sweep.label
    shown, bold = _spread(points, names)
    write_table(out / name, sweep.whole, shown, caption, bold)


def _spread(points: pd.DataFrame, names: dict[str, str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Give each value a column or, if there are many, each line."""
    few = points["value"].nunique() <= MOST_VALUES and names["line"]
    side, top = ("line", "value") if few else ("value", "line")
    keys = ["panel", side] if names["panel"] else [side]
    wide = points.set_index([*keys, top])[["text", "bold"]].unstack(top)
    rows = pd.MultiIndex.from_frame(points[keys].drop_duplicates())
    wide = wide.reindex(rows if len(keys) > 1 else rows.get_level_values(0))
    columns = list(points[top].unique())
    texts = wide["text"][columns].fillna("")
    marks = wide["bold"][columns].eq(True)

    labels = rows.to_frame(index=False)
    shown = pd.concat([labels, texts.reset_index(drop=True)], axis="columns")
    shown.columns = pd.Index([names[key] for key in keys] + columns)
    unmarked = pd.DataFrame(False, labels.index, labels.columns)
    return shown, pd.concat([unmarked, marks.reset_index(drop=True)], axis="columns")


def _with_interval(mean: float, low: float, high: float) -> str:
    """Write mean ± half the interval, or its two ends where it was cut off."""
    if pd.isna(low):
        return cell(mean)
    if abs((high - mean) - (mean - low)) > 1e-5:
        return f"{cell(mean)} ({cell(low)} to {cell(high)})"
    return f"{cell(mean)} ± {cell((high - low) / 2, '#.2g')}"
