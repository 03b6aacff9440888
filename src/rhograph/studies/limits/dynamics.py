"""The kNN graph's walk and clusters, beside the diffusion and the clusters of its limit."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import ks_2samp
from sklearn.metrics import adjusted_rand_score

from rhograph._types import Array
from rhograph.clustering.kmeans import kmeans
from rhograph.clustering.partition import numbered, partition
from rhograph.densities.circular import SineSeries
from rhograph.graphs.build import knn_graph
from rhograph.limits.circle import circle_eigenpairs, simulate_diffusion
from rhograph.limits.operators import knn_scale, limit_operator
from rhograph.operators.generalized import generalized_weights, transition_matrix
from rhograph.spaces.circle import Circle
from rhograph.studies.limits.spectra import MILD, measure, radius_and_neighbours

TIMES = (0.002, 0.01, 0.05)
WALKERS = 20_000
THREE_HILLS = SineSeries([0.5, 0.3, 0, 1])
POWERS = (0, 2, 4)


def walk_and_diffusion(n: int, rng: np.random.Generator) -> pd.DataFrame:
    """Where walkers that start near angle 0 are at each time. A step lasts 1 / ``knn_scale``."""
    x = MILD.sample(n, rng)
    _, k = radius_and_neighbours(n)
    backward = transition_matrix(generalized_weights(knn_graph(x, k, Circle()), measure(x))).T
    limit = limit_operator("knn", MILD.pdf, measure)
    start = np.abs(x).argmin()
    chances = np.zeros(n)
    chances[start] = 1
    done = 0
    frames = []
    for time in TIMES:
        steps = max(1, round(time * knn_scale(n, k)))
        for _ in range(steps - done):
            chances = backward @ chances
        done = steps
        walk = rng.choice(x, WALKERS, p=chances / chances.sum())
        diffusion = simulate_diffusion(
            limit, np.full(WALKERS, x[start]), steps / knn_scale(n, k), seed=rng
        )
        frames.append(pd.DataFrame({"time": time, "graph": walk, "limit": diffusion}))
    return pd.concat(frames)


def clusters(n: int, rng: np.random.Generator) -> pd.DataFrame:
    """Three clusters from the graph and from the continuous eigenfunctions, for ν = ρ^power."""
    x = THREE_HILLS.sample(n, rng)
    rho = THREE_HILLS.pdf
    _, k = radius_and_neighbours(n)
    graph = knn_graph(x, k, Circle())
    frames = []
    for power in POWERS:
        vertex_measure = partial(_density_power, power)
        _, functions = circle_eigenpairs(limit_operator("knn", rho, vertex_measure), 3, x)
        found = {
            "graph": numbered(partition(generalized_weights(graph, vertex_measure(x)), 3)),
            "limit": numbered(kmeans(functions, 3)),
        }
        frames.append(pd.DataFrame({"power": power, "angle": x, "density": rho(x)} | found))
    return pd.concat(frames)


def _density_power(power: int, angles: Array) -> Array:
    return THREE_HILLS.pdf(angles) ** power


def run(out: Path, nodes: int, seed: int) -> None:
    """Store the walkers, the clusters, and how well graph and limit agree on each."""
    rng = np.random.default_rng(seed)
    walkers = walk_and_diffusion(nodes, rng)
    labels = clusters(nodes, rng)
    walkers.to_csv(out / "walkers.csv", index=False, float_format="%.4f")
    labels.to_csv(out / "clusters.csv", index=False)
    rows = []
    for time, own in walkers.groupby("time"):
        distance = ks_2samp(own["graph"], own["limit"]).statistic
        rows.append((f"walk at time {time}", "Kolmogorov distance", distance))
    for power, own in labels.groupby("power"):
        agreement = adjusted_rand_score(own["graph"], own["limit"])
        rows.append((f"clusters for measure ρ^{power}", "adjusted Rand", agreement))
    table = pd.DataFrame(rows, columns=["graph_against_limit", "score", "value"])
    table.to_csv(out / "limit_dynamics.csv", index=False)
