"""Point clouds on the unit square, each denser towards a side of its own, with kNN graphs."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from rhograph._types import Array
from rhograph.estimation.estimate import estimate_density
from rhograph.graphs.build import knn_graph
from rhograph.studies.resampling.settings import EVEN

CLOUDS = 64  # of each contrast, for training and as many for testing


@dataclass(frozen=True)
class Clouds:
    """Clouds of one size. The first axis is the cloud, and the second the point."""

    contrast: Array
    points: Array
    neighbors: Array
    true_density: Array
    arc_density: Array

    @classmethod
    def draw(cls, contrasts: Array, nodes: int, neighbors: int, seed: int) -> Clouds:
        """Draw a cloud for each contrast, and estimate its density from its bare arcs."""
        rng = np.random.default_rng(seed)
        ramps = [sample_ramp(contrast, nodes, rng) for contrast in contrasts]
        graphs = [knn_graph(points, neighbors) for points, _ in ramps]
        estimate = estimate_density(sparse.block_diag(graphs, format="csr"), "arcs")
        return cls(
            contrast=contrasts,
            points=np.array([points for points, _ in ramps]),
            neighbors=np.array([graph.indices.reshape(nodes, neighbors) for graph in graphs]),
            true_density=np.array([density for _, density in ramps]),
            arc_density=estimate.reshape(len(contrasts), nodes),
        )

    def save(self, file: Path) -> None:
        """Write the arrays."""
        np.savez(file, **vars(self))

    @classmethod
    def load(cls, file: Path) -> Clouds:
        """Read what ``save`` wrote."""
        with np.load(file) as arrays:
            return cls(**arrays)


def sample_ramp(contrast: float, nodes: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Points and ρ at each, where log ρ is a plane that rises in a random direction.

    The densest corner is ``contrast`` times as dense as the sparsest, at which ρ is 1.
    """
    angle = rng.uniform(0, 2 * np.pi)
    direction = np.array([np.cos(angle), np.sin(angle)])
    slope = np.log(contrast) * direction / np.abs(direction).sum()
    points = rng.random((nodes, 2))
    if contrast != EVEN:
        points = np.log1p(points * np.expm1(slope)) / slope  # the inverse distribution function
    return points, np.exp(points @ slope - slope.clip(max=0).sum())


def store(
    out: Path, nodes: int, neighbors: int, contrast: float, other_contrasts: list[float]
) -> None:
    """Store clouds of each contrast, and even ones: some to train on, and others to test on."""
    contrasts = np.unique([EVEN, contrast, *other_contrasts]).repeat(CLOUDS)
    Clouds.draw(contrasts, nodes, neighbors, seed=0).save(out / "train.npz")
    Clouds.draw(contrasts, nodes, neighbors, seed=1).save(out / "test.npz")
