"""Fitting the coefficients with which ``point_density`` combines its scales."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from scipy.optimize import approx_fprime

from rhograph._types import Array
from rhograph.estimation import points_scales as scales
from rhograph.estimation.points_cloud import as_cloud
from rhograph.spaces.base import Euclidean
from rhograph.spaces.torus import Torus
from rhograph.studies.pretrain import point_clouds

NEIGHBORS = [k for k, _, _ in scales.NEIGHBOR_STEPS]
PATCH_TERMS = ["constant", "signal", "2 steps wider", "4 steps wider", "median signal", "1/d"]
NEIGHBOR_TERMS = [
    "power",
    "constant",
    "signal nearby",
    "signal at the point",
    "median signal",
    "roughness",
    "finest gain",
    "1/d",
]
# The patches' terms, then those of each step of neighbours, from a rougher fit without 1/d.
START = np.concatenate(
    [
        [0.43, -0.77, 5, 6.6, 1.3, 0],
        [0.46, -3.1, 1.27, 0.28, 1.22, 1.19, 1.2, 0],
        [0.17, -5.9, 1.82, 0.44, -1.9, 1.27, 5, 0],
    ]
)
STRIDES = np.r_[1, 1, 1, 1, 1, 4, np.tile([1, 1, 1, 1, 1, 1, 1, 3], 2)]  # as 1/d is small
CLUMPY_AGAIN = (16, 17, 17)  # places in the corpus that are drawn more often
BATCH = 4
RATE = 0.09
NUDGE = 1e-5  # for the finite differences
FIRST_SEED = 100


class Example:
    """A cloud of known density, with all of its estimate that no coefficient changes."""

    def __init__(self, family: point_clouds.Family, dim: int, n: int, seed: int) -> None:
        points, logs = family(np.random.default_rng(seed), n, dim)
        space = Torus(dim) if family in point_clouds.ON_A_TORUS else Euclidean()
        self.dim = dim
        self.truth = logs
        self.cloud = as_cloud(points, space)
        self.layers = list(scales.layers(self.cloud, dim, 2.0 if space.period else 4.0))
        self.nearest = scales.nearest(self.cloud, dim, NEIGHBORS[0])

    def log_error(self, coefficients: Array) -> float:
        """The log of the mean absolute centred error of the log density."""
        patch_gain, rest = np.split(coefficients, [len(PATCH_TERMS)])
        rows = rest.reshape(len(NEIGHBORS), -1)
        steps = [(k, row[0], tuple(row[1:])) for k, row in zip(NEIGHBORS, rows, strict=True)]
        estimate, gain = scales.by_patches(self.cloud, self.dim, self.layers, tuple(patch_gain))
        estimate = scales.by_neighbors(self.cloud, self.dim, estimate, gain, self.nearest, steps)
        miss = estimate[self.cloud.place] - self.truth
        return float(np.log(np.abs(miss - miss.mean()).mean()))


def fit(examples: Sequence[Example], start: Array, steps: int) -> Array:
    """Lower the log error by Adam. Finite differences let it run the estimator's own code."""
    moved = torch.zeros(len(start), dtype=torch.float64)
    optimizer = torch.optim.Adam([moved], RATE, betas=(0.8, 0.95))
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0.03, steps)
    rng = np.random.default_rng(0)
    for _ in range(steps):
        coefficients = start + STRIDES * moved.numpy()
        batch = rng.permutation(len(examples))[:BATCH].tolist()
        slopes = [approx_fprime(coefficients, examples[index].log_error, NUDGE) for index in batch]
        moved.grad = torch.as_tensor(STRIDES * np.sum(slopes, axis=0))
        optimizer.step()
        schedule.step()
    return start + STRIDES * moved.numpy()


def shipped() -> Array:
    """The coefficients that ``point_density`` uses, in the order of ``START``."""
    rows = [(power, *rest) for _, power, rest in scales.NEIGHBOR_STEPS]
    return np.concatenate([scales.PATCH_GAIN, *rows])


def store(out: Path, clouds: int, steps: int) -> None:
    """Fit on the first clouds of the corpus, and store the coefficients beside the shipped ones."""
    corpus = enumerate(point_clouds.CORPUS[:clouds], FIRST_SEED)
    examples = [Example(family, dim, n, seed) for seed, (family, dim, n) in corpus]
    examples += [examples[index] for index in CLUMPY_AGAIN if index < clouds]
    names = [("patches", term) for term in PATCH_TERMS]
    names += [(f"{k} neighbours", term) for k in NEIGHBORS for term in NEIGHBOR_TERMS]
    table = pd.DataFrame(names, columns=["step", "term"])
    table["fitted"] = fit(examples, START, steps)
    table["shipped"] = shipped()
    table.to_csv(out / "point_coefficients.csv", index=False)
