"""Searching the settings of a model of the config, on validation data alone."""

import json
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import optuna

from rhograph.datasets.calling import blaming
from rhograph.errors import NothingToCorrectError
from rhograph.studies.compare.entrant import Choice, Entrant
from rhograph.studies.search.loop import find_best

type Axis = list[Any] | dict[str, Any]  # choices, or the fields of the config's ``Between``


def search(
    out: Path,
    files: list[Path],
    name: str,
    dataset_name: str,
    correction: str,
    space: dict[str, dict[str, Axis]],
    trials: int,
    checkpoints: Path,
    **model: Any,
) -> None:
    """Store a winner for each split: one split's validation labels are another's test labels."""
    who = f"the model {name}, on {dataset_name}"
    with blaming(who):
        entrant = Entrant(**model)

    def score(split: int, choice: Choice, seed: int) -> float:
        with blaming(f"{who}, with {json.dumps(choice['keywords'] | choice['training'])}"):
            return entrant.train(split, correction, seed, choice).score

    records = []
    with suppress(NothingToCorrectError):
        for split in range(len(entrant.tasks)):
            log = checkpoints / f"scores-{split}"
            found = find_best(partial(suggest, space), partial(score, split), trials, log)
            which = {"model": name, "correction": correction, "split": split}
            result = {"choice": found.winner, "score": found.score, "trainings": found.trainings}
            records.append(which | result)
    (out / "search.json").write_text(json.dumps(records, indent=1), "utf-8")


def suggest(space: dict[str, dict[str, Axis]], trial: optuna.Trial) -> Choice:
    """A point of the space, with a value for each key of each of its parts."""
    return {
        part: {key: _value(trial, f"{part}.{key}", axis) for key, axis in sorted(axes.items())}
        for part, axes in sorted(space.items())
    }


def _value(trial: optuna.Trial, name: str, axis: Axis) -> Any:
    if isinstance(axis, list):
        return axis[trial.suggest_categorical(name, range(len(axis)))]  # a choice may be a list
    low = axis["low"]
    high = axis["high"]
    if axis["whole"]:
        return trial.suggest_int(name, int(low), int(high), log=axis["log"])
    value = trial.suggest_float(name, low, high, log=axis["log"])
    return min(max(float(f"{value:.3g}"), low), high)  # short enough to state in a paper
