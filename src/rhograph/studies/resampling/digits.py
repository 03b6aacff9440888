"""The handwritten digits as functions on the square, read off at the points of a cloud."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from sklearn.datasets import load_digits
from torch import Tensor
from torch.nn.functional import grid_sample

from rhograph._types import Array
from rhograph.datasets.dataset import SPLITS, stratified_split
from rhograph.studies.resampling.clouds import Clouds

WAVES = 6  # cosines along each side
FEATURES = WAVES**2 + 2
BATCH = 24  # digits


@dataclass(frozen=True)
class Batch:
    """Some digits as one graph, with ρ at its nodes by the name of its source."""

    x: Tensor
    edge_index: Tensor
    batch: Tensor
    densities: dict[str, Tensor]
    labels: Tensor


class Digits:
    """scikit-learn's digits, in one split whatever the seed: 60% to train, 15% to validate."""

    def __init__(self, device: torch.device) -> None:
        digits = load_digits()
        self.device = device
        self.labels = digits.target
        self.split = stratified_split(self.labels, validation=0.15, test=0.25)
        known = digits.images[self.members("train")]
        self.images = (digits.images - known.mean()) / known.std()

    def members(self, split: str) -> Array:
        """The digits of one split."""
        return np.flatnonzero(self.split == SPLITS.index(split))

    def deal(
        self, split: str, clouds: Clouds, allowed: Array, rng: np.random.Generator
    ) -> Iterator[Batch]:
        """A split in random batches, each digit on a random one of the ``allowed`` clouds."""
        shuffled = rng.permutation(self.members(split))
        for part in np.array_split(shuffled, len(shuffled) // BATCH):
            yield self.on(clouds, part, rng.choice(allowed, len(part)))

    def on(self, clouds: Clouds, digits: Array, chosen: Array) -> Batch:
        """Each of these digits on its chosen cloud, where a point hears from its neighbours."""
        _, nodes, degree = clouds.neighbors.shape
        first_node = nodes * np.arange(len(digits))
        sources = clouds.neighbors[chosen] + first_node[:, None, None]
        targets = np.arange(len(digits) * nodes).repeat(degree)
        features = point_features(
            self._floats(self.images[digits]), self._floats(clouds.points[chosen])
        )
        return Batch(
            x=features.flatten(end_dim=1),
            edge_index=self._integers(np.stack([sources.ravel(), targets])),
            batch=self._integers(np.arange(len(digits)).repeat(nodes)),
            densities={
                "arcs": self._floats(clouds.arc_density[chosen].ravel()),
                "true": self._floats(clouds.true_density[chosen].ravel()),
            },
            labels=self._integers(self.labels[digits]),
        )

    def _floats(self, values: Array) -> Tensor:
        return torch.as_tensor(values, dtype=torch.float32, device=self.device)

    def _integers(self, values: Array) -> Tensor:
        return torch.as_tensor(values, dtype=torch.long, device=self.device)


def point_features(images: Tensor, points: Tensor) -> Tensor:
    """At each point, its image's interpolated value times each plane cosine, and its place.

    Their mean over an even cloud estimates the image's cosine coefficients.
    """
    places = 2 * points - 1
    ink = grid_sample(images[:, None], places[:, None], padding_mode="border", align_corners=False)
    frequencies = torch.pi * torch.arange(WAVES, device=points.device)
    across = torch.cos(points[..., :1] * frequencies) * ink[:, 0, 0, :, None]
    down = torch.cos(points[..., 1:] * frequencies)
    waves = across[..., :, None] * down[..., None, :]
    return torch.cat([waves.flatten(start_dim=2), places], dim=2)
