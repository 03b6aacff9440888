"""The settings that the searches chose for the config's models."""

import json
from pathlib import Path

import pandas as pd

from rhograph.errors import InputError
from rhograph.reporting.frames import by_dataset


def summarize(out: Path, names: list[str], runs: list[Path]) -> None:
    """Store a row for each data set, model, correction and split."""
    if not runs:
        raise InputError("no item of `models` has a `search:`, so there are no winners to list")
    rows = []
    for name, searches in by_dataset(names, runs).items():
        for search in searches:
            for found in json.loads((search / "search.json").read_text("utf-8")):
                chosen = [item for part in found["choice"].values() for item in part.items()]
                settings = ", ".join(f"{key}: {json.dumps(value)}" for key, value in chosen)
                which = {key: found[key] for key in ("model", "correction", "split")}
                result = {"validation_score": found["score"], "settings": f"{{{settings}}}"}
                rows.append({"dataset": name} | which | result)
    pd.DataFrame(rows).to_csv(out / "compare_search.csv", index=False)
