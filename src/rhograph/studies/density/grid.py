"""The density estimators on a grid of spaces, families, sizes and degrees."""

import zlib
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from rhograph._types import Array
from rhograph.densities.circular import CIRCULAR_FAMILIES
from rhograph.densities.shaped import random_density
from rhograph.estimation.degree import degree_density, relative
from rhograph.estimation.error import density_error
from rhograph.estimation.features import describe
from rhograph.estimation.network import density_from_features
from rhograph.estimation.shipped import WEIGHTS
from rhograph.graphs.sampling import Sample, sample_graph
from rhograph.nn.pnet import PNet
from rhograph.spaces.base import Space
from rhograph.spaces.named import SPACES

PROBES = 300  # the nodes at which the kernel estimate is scored
FAMILIES = ("waves", "uniform", "peak")
CIRCLE_FAMILIES = (*CIRCULAR_FAMILIES, *FAMILIES)


def kernel_error(space: Space, sample: Sample, rng: np.random.Generator) -> float:
    """The error of a Gaussian kernel estimate that sees the coordinates, at its best bandwidth.

    The truth picks the bandwidth, and quadrature corrects for the boundary.
    """
    probes = rng.choice(len(sample.points), min(PROBES, len(sample.points)), replace=False)
    to_points = _squared_distances(space, sample.points[probes], sample.points)
    to_grid = _squared_distances(space, sample.points[probes], space.grid(4096))
    errors = []
    for variance in to_grid.mean() * np.geomspace(2e-5 * 20 ** (space.dim - 1), 1, 14):
        estimate = _gaussian_sums(to_points, variance) / _gaussian_sums(to_grid, variance)
        errors.append(density_error(estimate, sample.density[probes]))
    return min(errors)


def _squared_distances(space: Space, probes: Array, points: Array) -> Array:
    columns = np.asfortranarray(points)  # sums over two or three coordinates are slow in rows
    return np.square([space.distance(probe, columns) for probe in probes], dtype=np.float32)


def _gaussian_sums(squared_distances: Array, variance: float) -> Array:
    exponents = squared_distances / np.float32(-2 * variance)
    exponents.clip(min=-80, out=exponents)  # denormal numbers are slow
    return np.exp(exponents, out=exponents).sum(axis=1)


def estimates(graph: sparse.csr_array, pnet: PNet, weights: Path) -> dict[str, Array]:
    """Each estimate that sees only the edges.

    Training magnifies rounding, so the network in ``weights`` need not equal the shipped one.
    """
    features = describe(graph)
    return {
        "degree": degree_density(graph),
        "PNet": relative(pnet.estimate(graph)),
        "learned": density_from_features(features, weights / "density.safetensors"),
        "shipped": density_from_features(features, WEIGHTS),
    }


def run(
    out: Path,
    weights: Path,
    pnet: Path,
    space: str,
    hubs: float,
    sizes: list[int],
    mean_degrees: list[float],
    repeats: int,
    seed: int,
) -> None:
    """Store each estimator's error on each graph of one space."""
    model = PNet.load(pnet / "pnet.safetensors")
    place = SPACES[space]
    families = CIRCLE_FAMILIES if space == "circle" else FAMILIES
    label = f"{space} with hubs" if hubs else space

    def rows() -> Iterator[dict[str, str | float]]:
        for family, n, repeat in product(families, sizes, range(repeats)):
            stream = [seed, zlib.crc32(f"{space} {hubs} {family}".encode()), n, repeat]
            rng = np.random.default_rng(stream)
            density = random_density(place, family, rng)
            points_seed = int(rng.integers(2**63))
            kernel = None
            for mean_degree in mean_degrees:  # the same points, so one kernel estimate serves
                sample = sample_graph(density, n, mean_degree, hubs, points_seed)
                if kernel is None:
                    kernel = kernel_error(place, sample, rng)
                found = estimates(sample.adjacency, model, weights)
                errors = {name: density_error(rho, sample.density) for name, rho in found.items()}
                yield {
                    "space": label,
                    "family": family,
                    "nodes": n,
                    "mean_degree": mean_degree,
                    **errors,
                    "kernel": kernel,
                }

    pd.DataFrame(rows()).to_csv(out / "errors.csv", index=False)


def examples(out: Path, weights: Path, pnet: Path, seed: int) -> None:
    """Store the estimates along some circles, for a figure."""
    model = PNet.load(pnet / "pnet.safetensors")
    rng = np.random.default_rng(seed)
    frames = []
    for index, family in enumerate(CIRCLE_FAMILIES):
        sample = sample_graph(random_density(SPACES["circle"], family, rng), 3000, 20, seed=rng)
        about = {"graph": index, "family": family, "angle": sample.points}
        true = {"true": sample.density * SPACES["circle"].volume}
        frames.append(pd.DataFrame(about | true | estimates(sample.adjacency, model, weights)))
    pd.concat(frames).to_csv(out / "estimates.csv", index=False)
