"""Eigenvalues and eigenvectors of sampled circle graphs, against those of their limits."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.linalg import subspace_angles

from rhograph._types import Array
from rhograph.densities.circular import CircularDensity, SineSeries
from rhograph.graphs.build import knn_graph, radius_graph
from rhograph.limits.circle import circle_eigenpairs
from rhograph.limits.operators import LimitOperator, knn_scale, limit_operator, radius_scale
from rhograph.operators.generalized import generalized_laplacian
from rhograph.operators.shift import laplacian
from rhograph.reporting.frames import gather
from rhograph.reporting.intervals import half_interval
from rhograph.spaces.circle import Circle
from rhograph.spectral.eigen import smallest_eigenpairs

MILD = SineSeries([1, 1])  # ρ ∝ 1 + 0.5 sin x
STRONG = SineSeries([1, 9])  # ρ ∝ 1 + 0.9 sin x
MODES = 5
type Operators = dict[str, tuple[sparse.csr_array, LimitOperator]]


def measure(x: Array) -> Array:
    """The vertex measure ν of the kNN graph, at these angles."""
    return np.exp(0.6 * np.cos(x + 1))


def radius_and_neighbours(n: int) -> tuple[float, int]:
    """From (0.35, 45) at 500 nodes to (0.15, 320) at 8000, along power laws."""
    growth = np.log(n / 500) / np.log(16)
    return 0.35 * (0.15 / 0.35) ** growth, round(45 * (320 / 45) ** growth)


def operators(x: Array, density: CircularDensity) -> Operators:
    """Each scaled Laplacian, and the limit that it is compared with.

    On the strongly uneven circle that is Δ for all, the uncorrected walk included.
    """
    n = len(x)
    rho = density.pdf
    radius, k = radius_and_neighbours(n)
    graph = radius_graph(x, radius, Circle())
    scale = radius_scale(radius)
    walk = scale * laplacian(graph, None, "rw")
    true = limit_operator("corrected", rho)
    corrected = {
        "corrected, true density": (scale * laplacian(graph, rho(x), "rw"), true),
        "corrected, degree": (scale * laplacian(graph, graph.sum(axis=1) + 1, "rw"), true),
    }
    if density is STRONG:
        return {"uncorrected": (walk, true)} | corrected
    plain = scale / (2 * radius * n) * laplacian(graph, None, "none")
    directed = knn_scale(n, k) * generalized_laplacian(knn_graph(x, k, Circle()), measure(x))
    return {
        "kNN": (directed, limit_operator("knn", rho, measure)),
        "combinatorial": (plain, limit_operator("none", rho)),
        "random walk": (walk, limit_operator("rw", rho)),
        "symmetric K": (scale * laplacian(graph), limit_operator("sym", rho)),
    } | corrected


def errors(n: int, seed: int) -> Iterator[dict[str, str | float]]:
    """The mean relative error of four eigenvalues, and the sine of their eigenspaces' angle."""
    for name, density in ("mild", MILD), ("strong", STRONG):
        x = density.sample(n, np.random.default_rng([n, seed]))
        for kind, (matrix, limit) in operators(x, density).items():
            values, vectors = smallest_eigenpairs(matrix, MODES)
            exact, functions = circle_eigenpairs(limit, MODES, x)
            yield {
                "unevenness": name,
                "operator": kind,
                "nodes": n,
                "eigenvalue_error": np.abs(values[1:] / exact[1:] - 1).mean(),
                "eigenspace_sine": np.sin(subspace_angles(vectors, functions).max()),
            }


def run(out: Path, sizes: list[int], seed: int) -> None:
    """Store each operator's errors at each size, for one seed."""
    rows = pd.DataFrame(row for n in sizes for row in errors(n, seed))
    rows.to_csv(out / "errors.csv", index=False)


def summarize(out: Path, runs: list[Path]) -> None:
    """Store the mean errors over the seeds."""
    rows = gather(runs, "errors.csv")
    rows.groupby(["unevenness", "operator", "nodes"]).agg(
        eigenvalue_error=("eigenvalue_error", "mean"),
        interval=("eigenvalue_error", half_interval),
        eigenspace_sine=("eigenspace_sine", "mean"),
    ).to_csv(out / "limit_spectra.csv")
