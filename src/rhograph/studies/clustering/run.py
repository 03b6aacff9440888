"""Spectral clustering on synthetic point clouds and on real ones."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.cluster import SpectralClustering
from sklearn.metrics import adjusted_mutual_info_score, normalized_mutual_info_score
from sklearn.preprocessing import scale

from rhograph._types import Array
from rhograph.clustering.criteria import CRITERIA, best_partition
from rhograph.clustering.estimator import GeneralizedSpectralClustering
from rhograph.reporting.intervals import half_interval

REAL = {  # each set's loader, and whether its columns are standardised
    "iris": (datasets.load_iris, False),
    "wine": (datasets.load_wine, True),
    "breast cancer": (datasets.load_breast_cancer, True),
    "digits": (datasets.load_digits, False),
}
PUBLISHED = {  # AMI in Sevi, Jonckheere and Kalogeratos (2022)
    "iris": {"classical": 0.80, "calinski-harabasz": 0.77},
    "wine": {"classical": 0.86, "calinski-harabasz": 0.85},
    "breast cancer": {"classical": 0.68, "calinski-harabasz": 0.62},
}


class Cloud(NamedTuple):
    """Points, with the true cluster of each."""

    name: str
    points: Array
    labels: Array


def real_clouds() -> Iterator[Cloud]:
    """The four sets that ship with scikit-learn, scaled as the authors do."""
    for name, (load, standardize) in REAL.items():
        points, labels = load(return_X_y=True)
        yield Cloud(name, scale(points) if standardize else points, labels)


def synthetic_cloud(index: int, seed: int) -> Cloud:
    """Overlapping clusters of unequal size and spread, of four kinds in turn."""
    rng = np.random.default_rng([seed, index])
    kind = ("gaussian", "heavy-tailed", "skewed", "curved")[index % 4]
    n = rng.integers(150, 700)
    k = rng.integers(2, 7)
    dim = int(rng.choice([2, 4, 8, 16, 32]))
    labels = rng.choice(k, n, p=rng.dirichlet(np.full(k, 8.0)))
    noise = rng.standard_normal((n, dim))
    if kind == "heavy-tailed":
        noise = noise / np.sqrt(rng.chisquare(6, (n, 1)) / 6)
    elif kind == "skewed":
        noise = (rng.gamma(2, size=(n, dim)) - 2) / np.sqrt(2)
    elif kind == "curved":
        turn = rng.uniform(0, np.pi, n)
        arc = np.zeros((n, dim))
        arc[:, 0] = np.cos(turn)
        arc[:, 1] = np.sin(turn)
        noise = 0.4 * noise + 2 * arc
    shapes = rng.standard_normal((k, dim, dim)) * rng.uniform(0.6, 1.4, (k, 1, 1)) / np.sqrt(dim)
    centres = rng.standard_normal((k, dim)) * rng.uniform(3, 5) / np.sqrt(dim)
    points = centres[labels] + np.einsum("nij,nj->ni", shapes[labels], noise)
    return Cloud("synthetic", points, labels)


def score(cloud: Cloud, seed: int) -> pd.DataFrame:
    """Every method on one cloud. Only ``oracle``, the grid's best partition, sees the labels."""
    name, points, labels = cloud
    k = len(np.unique(labels))
    fitted = GeneralizedSpectralClustering(k, seed).fit(points)
    candidates = list(fitted.candidates_.values())
    graph = fitted.affinity_matrix_
    peer = SpectralClustering(k, affinity="nearest_neighbors", random_state=seed)
    with warnings.catch_warnings(action="ignore"):  # it warns of disconnected graphs
        found = {"scikit-learn": peer.fit_predict(points)}
        same_graph = peer.set_params(n_neighbors=graph.nnz // len(points))
        found["scikit-learn, same graph"] = same_graph.fit_predict(points)
    classical = GeneralizedSpectralClustering(k, seed, method="classical")
    found["classical"] = classical.fit_predict(points)
    for criterion in CRITERIA:
        found[criterion] = candidates[best_partition(candidates, criterion, graph, points)]
    distinct = {guess.tobytes(): guess for guess in candidates}.values()
    found["oracle"] = max(distinct, key=lambda guess: normalized_mutual_info_score(labels, guess))
    return pd.DataFrame(
        {
            "dataset": name,
            "method": method,
            "nmi": normalized_mutual_info_score(labels, guess),
            "ami": adjusted_mutual_info_score(labels, guess),
        }
        for method, guess in found.items()
    )


def run(out: Path, clouds: int, repeats: int, seed: int) -> None:
    """Score ``clouds`` synthetic clouds once each, and the real ones with ``repeats`` seeds."""
    frames = [score(synthetic_cloud(index, seed), seed=0) for index in range(clouds)]
    frames += [score(cloud, repeat) for cloud in real_clouds() for repeat in range(repeats)]
    scores = pd.concat(frame.assign(gain=frame["nmi"] - frame["nmi"].iloc[0]) for frame in frames)
    scores.to_csv(out / "scores.csv", index=False)
    table = scores.groupby(["dataset", "method"], sort=False).agg(
        nmi=("nmi", "mean"),
        gain_over_scikit_learn=("gain", "mean"),
        interval=("gain", half_interval),
        ami=("ami", "mean"),
    )
    table["published_ami"] = [PUBLISHED.get(name, {}).get(how, np.nan) for name, how in table.index]
    table.round(4).to_csv(out / "clustering.csv")
