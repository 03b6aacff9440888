"""Tables of accuracies with their tests."""

from pathlib import Path

import pandas as pd

from rhograph.reporting.frames import read_frame
from rhograph.reporting.tables import best, cell, rounded, write_table
from rhograph.reporting.titles import heading, title

DECIMALS = ".3f"
BOLD_NOTE = "Bold: the highest mean for each data set."


def thesis(out: Path, name: str, caption: str, source: Path) -> None:
    """Write a row for each data set and model: the headline, its tests, and the peak test."""
    data = read_frame(source / f"{name}.csv")
    chosen = data[data["selection"] == "validation"].reset_index()
    peak = data[data["selection"] == "peak-test"].reset_index()
    shown = _headline(chosen, {"cnet1": "CNet-1", "control": "control"})
    shown["Peak test"] = peak["mean"].apply(cell, spec=DECIMALS)
    if peak["published"].notna().any():
        shown["Published peak"] = peak["published"].apply(cell, spec=DECIMALS)
    write_table(out / name, data, shown, f"{caption} {BOLD_NOTE}", _bold(chosen, shown))


def tuned(out: Path, name: str, caption: str, source: Path) -> None:
    """Write a row for each data set and tuned model."""
    data = read_frame(source / f"{name}.csv")
    shown = _headline(data, {"uncorrected": "uncorrected", "gcn": "GCN"})
    shown["Published"] = data["published"].apply(cell, spec=DECIMALS)
    write_table(out / name, data, shown, f"{caption} {BOLD_NOTE}", _bold(data, shown))


def compared(out: Path, name: str, caption: str, source: Path) -> None:
    """Write a row for each data set and model of a user's, without and with correction."""
    data = read_frame(source / f"{name}.csv")
    shown = _headline(data.assign(seeds=data["runs"]), {"uncorrected": "uncorrected"})
    shown["Model"] = data["variant"]
    shown.insert(2, "Metric", data["metric"].map(heading))
    shown.insert(4, "Runs", data["runs"].astype(str))
    bold = _bold(data, shown)
    shown = shown.rename(columns={"Accuracy": "Score"})
    write_table(out / name, data, shown, f"{caption} {BOLD_NOTE}", bold)


def _headline(table: pd.DataFrame, references: dict[str, str]) -> pd.DataFrame:
    rows = []
    for row in table.to_dict("records"):
        accuracy = _with_interval(row["mean"], row["ci_low"], row["ci_high"])
        if row["diverged"]:
            accuracy += f" ({row['diverged']} of {row['diverged'] + row['seeds']} diverged)"
        shown = {
            "Data set": title(row["dataset"], "dataset"),
            "Model": title(row["model"], "model"),
            "Accuracy": accuracy,
            "Epoch": cell(float(row["epoch"]), ".0f"),
        }
        for key, reference in references.items():
            shown[f"Δ to {reference} (p)"] = _test(row[f"diff_{key}"], row[f"p_{key}"])
        rows.append(shown)
    return pd.DataFrame(rows)


def _bold(table: pd.DataFrame, shown: pd.DataFrame) -> pd.DataFrame:
    means = table[["mean"]].map(rounded, spec=DECIMALS)
    bold = pd.DataFrame(False, shown.index, shown.columns)
    bold["Accuracy"] = best(means, high=True, groups=[table["dataset"]])["mean"]
    return bold


def _with_interval(mean: float, low: float, high: float) -> str:
    """Write mean ± half the interval, or its two ends where that would reach past 0 or 1."""
    if pd.isna(low):
        return cell(mean, DECIMALS)
    half = max(mean - low, high - mean)
    room = round(min(mean, 1 - mean), 3)
    if round(half, 3) > room:
        return f"{mean:.3f} ({low:.3f} to {high:.3f})"
    return f"{mean:.3f} ± {half:.3f}"


def _test(difference: float, p: float) -> str:
    shown = cell(difference, "+z.3f")
    if pd.isna(p):
        return shown
    return f"{shown} (<.001)" if p < 0.001 else f"{shown} ({p:.3f})"
