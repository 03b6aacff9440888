"""Training a model of the config on each split, without and with correction."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rhograph.datasets.calling import blaming
from rhograph.errors import NothingToCorrectError
from rhograph.io.checkpoints import read_sealed, write_sealed
from rhograph.studies.compare.entrant import Choice, Entrant


def train(
    out: Path,
    files: list[Path],
    searches: list[Path],
    name: str,
    dataset_name: str,
    seed: int,
    checkpoints: Path,
    **model: Any,
) -> None:
    """Store the scores of one seed on every split. ``files`` are given to count for the key."""
    winners = _winners(searches)
    rows = []
    with blaming(f"the model {name}, on {dataset_name}"):
        entrant = Entrant(**model)
        for split in range(len(entrant.tasks)):
            # The corrected run comes first, so that a layer is refused before any training.
            for correction in "density", "none":
                if searches and (correction, split) not in winners:
                    continue  # the search found nothing to correct
                choice = winners.get((correction, split), {})
                row = {"model": name, "correction": correction, "seed": seed, "split": split}
                with suppress(NothingToCorrectError):
                    rows.append(
                        row | _scores(entrant, split, correction, seed, choice, checkpoints)
                    )
    runs = pd.DataFrame(rows).assign(metric=entrant.metric, density=entrant.method)
    runs = runs.sort_values(["split", "correction"], ascending=[True, False])
    runs.to_csv(out / "runs.csv", index=False)


def _winners(searches: list[Path]) -> dict[tuple[str, int], Choice]:
    """What the searches chose, by correction and split."""
    winners = {}
    for folder in searches:
        for found in json.loads((folder / "search.json").read_text("utf-8")):
            winners[found["correction"], found["split"]] = found["choice"]
    return winners


def _scores(
    entrant: Entrant, split: int, correction: str, seed: int, choice: Choice, checkpoints: Path
) -> dict[str, float]:
    """The chosen epoch and its scores, which an earlier attempt of this job may have left."""
    checkpoint = checkpoints / f"{split}-{correction}"
    finished = checkpoint.with_suffix(".result")
    if saved := read_sealed(finished):
        return dict(json.loads(saved))
    trained = entrant.train(split, correction, seed, choice, checkpoint)
    scores = {"epoch": np.nan if np.isnan(trained.score) else trained.epoch}
    for part in "validation", "test":
        scores[part] = trained.measure(entrant.tasks[split], part, entrant.metric)
    write_sealed(finished, json.dumps(scores).encode())
    return scores
