"""The one search: Optuna's TPE, a final among the best trials, and a log to resume from."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import optuna

from rhograph.io.checkpoints import read_sealed, write_sealed

FIRST_SEED = 1000  # apart from the seeds that are reported
FINALISTS = 3  # the best trials run again, since the very best was partly lucky
FINAL_SEEDS = 2


@dataclass(frozen=True)
class Found[Point]:
    """The winner, its mean score over the final's seeds, and the score of every training."""

    winner: Point
    score: float
    trainings: dict[str, float]


def find_best[Point](
    suggest: Callable[[optuna.Trial], Point],
    train: Callable[[Point, int], float],
    trials: int,
    log: Path,
    starts: Iterable[Mapping[str, Any]] = (),
) -> Found[Point]:
    """Search for the point whose score, ``train(point, seed)``, is least. NaN is the worst.

    Each training's score is logged as it ends. A search that starts again replays the log, so it
    asks for the same trials and ends with the same winner as an unbroken one.
    """
    scores: dict[str, float] = json.loads(read_sealed(log) or "{}")

    def score(point: Point, seed: int) -> float:
        key = f"{point} {seed}"
        if key not in scores:
            scores[key] = float(np.nan_to_num(train(point, FIRST_SEED + seed), nan=np.inf))
            write_sealed(log, json.dumps(scores).encode())
        return scores[key]

    def final_score(point: Point) -> float:
        return float(np.mean([score(point, seed) for seed in range(1 + FINAL_SEEDS)]))

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    sampler = optuna.samplers.TPESampler(n_startup_trials=6, seed=0)
    study = optuna.create_study(sampler=sampler)
    for start in starts:
        study.enqueue_trial(dict(start))
    tried: list[Point] = []
    for _ in range(trials):
        trial = study.ask()
        point = suggest(trial)
        study.tell(trial, score(point, 0))
        tried.append(point)
    finalists = sorted(tried, key=lambda point: score(point, 0))[:FINALISTS]
    winner = min(finalists, key=final_score)
    return Found(winner, final_score(winner), scores)
