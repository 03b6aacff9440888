"""One row for each data set, model and correction."""

from pathlib import Path

import pandas as pd

from rhograph.errors import InputError
from rhograph.io.notes import keep_notes
from rhograph.reporting.comparison import compare, samples_of
from rhograph.reporting.frames import gather_datasets

CORRECTED = ", corrected"
COLUMNS = [
    *("dataset", "model", "correction", "metric", "mean", "std", "runs", "diverged", "splits"),
    *("epoch", "validation", "ci_low", "ci_high", "diff_uncorrected", "p_uncorrected"),
    *("density", "variant"),
]
NO_MODELS = (
    "compare needs `models` in config.yaml, such as models: {sage: {call: "
    '"torch_geometric.nn:GraphSAGE", params: {hidden_channels: 64, num_layers: 2}}}'
)


def summarize(out: Path, names: list[str], runs: list[Path]) -> None:
    """Write every run, the samples that the tests count, and the table."""
    if not runs:
        raise InputError(NO_MODELS)
    scores = gather_datasets(names, runs, "runs.csv")
    endings = scores["correction"].map({"none": "", "density": CORRECTED})
    scores["variant"] = scores["model"] + endings
    scores.to_csv(out / "runs.csv", index=False)

    by_variant = scores.assign(model=scores["variant"], accuracy=scores["test"])
    names_here = {"model": "variant", "accuracy": "test", "seeds": "runs"}
    samples_of(by_variant).rename(columns=names_here).to_csv(out / "scores.csv", index=False)
    table = compare(by_variant, {"uncorrected": lambda name: name.removesuffix(CORRECTED)})
    described = ["dataset", "model", "correction", "metric", "density", "variant"]
    splits = scores.groupby(described).agg(splits=("split", "nunique")).reset_index()
    table = table.rename(columns=names_here).merge(splits, on=["dataset", "variant"])
    table[COLUMNS].to_csv(out / "compare.csv", index=False)
    keep_notes(out, _uncorrected_notes(table))


def _uncorrected_notes(table: pd.DataFrame) -> list[str]:
    alone = table.drop_duplicates(["dataset", "model"], keep=False)
    return [
        f"the model {name} has no PyG layer that a density could correct, so it has no corrected "
        f"row on {', '.join(rows['dataset'])}"
        for name, rows in alone.groupby("model", sort=False)
    ]
