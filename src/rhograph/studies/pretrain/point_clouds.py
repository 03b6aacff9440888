"""The clouds of known density that the coefficients of ``point_density`` are fitted to."""

from collections.abc import Callable

import numpy as np
from scipy.special import logsumexp

from rhograph._types import Array
from rhograph.densities.shaped import random_density
from rhograph.spaces.torus import Torus

type Drawn = tuple[Array, Array]  # points, and their log density up to a constant
type Family = Callable[[np.random.Generator, int, int], Drawn]
BEND = 2.5  # the radius of the circle that each coordinate is wound on
FREEDOM = 6  # of Student's distribution


def mixture(rng: np.random.Generator, n: int, dim: int) -> Drawn:
    """Four overlapping Gaussians."""
    centres = rng.normal(size=(4, dim)) * 2 * np.sqrt(2 / dim)
    widths = rng.uniform(0.5, 1.2, (4, 1)) * rng.uniform(0.8, 1.25, (4, dim))
    part = rng.integers(4, size=n)
    points = centres[part] + widths[part] * rng.normal(size=(n, dim))
    return points, _log_mixture(points, centres, widths, np.ones(4))


def bent(rng: np.random.Generator, n: int, dim: int) -> Drawn:
    """A mixture, bent without stretching into more dimensions."""
    flat, logs = mixture(rng, n, dim)
    wound = BEND * np.c_[np.cos(flat / BEND), np.sin(flat / BEND)]
    axes = np.linalg.qr(rng.normal(size=(2 * dim + 4, 2 * dim)))[0]
    return wound @ axes.T, logs


def clumps(rng: np.random.Generator, n: int, dim: int, count: int = 60) -> Drawn:
    """Gaussians of very different widths and weights."""
    centres = rng.random((count, dim))
    sizes = np.exp(rng.uniform(np.log(0.002), np.log(0.2), (count, 1)))
    widths = sizes * rng.uniform(0.5, 2, (count, dim))
    shares = rng.dirichlet(np.ones(count))
    part = rng.choice(count, n, p=shares)
    points = centres[part] + widths[part] * rng.normal(size=(n, dim))
    return points, _log_mixture(points, centres, widths, shares)


def towns(rng: np.random.Generator, n: int, dim: int) -> Drawn:
    """So many clumps that each has only a few points."""
    return clumps(rng, n, dim, 400)


def heavy_tails(rng: np.random.Generator, n: int, dim: int) -> Drawn:
    """Student's distribution."""
    points = rng.normal(size=(n, dim)) / np.sqrt(rng.chisquare(FREEDOM, (n, 1)) / FREEDOM)
    return points, -(FREEDOM + dim) / 2 * np.log1p(np.sum(points**2, axis=1) / FREEDOM)


def banana(rng: np.random.Generator, n: int, dim: int) -> Drawn:
    """A Gaussian, sheared along a parabola."""
    points = rng.normal(size=(n, dim))
    logs = -np.sum(points**2, axis=1) / 2
    points[:, 1] = 0.6 * points[:, 1] + 0.5 * points[:, 0] ** 2
    return points, logs


def cube(rng: np.random.Generator, n: int, dim: int) -> Drawn:
    """About n points of a smooth density that ends at sharp walls."""
    points = rng.random((4 * n, dim))
    logs = 1.5 * np.sin(4 * points[:, 0]) * points[:, 1]
    return _thinned(rng, points, logs - 1.5, n)


def torus(rng: np.random.Generator, n: int, dim: int) -> Drawn:
    """Two long waves on a torus."""
    points = rng.random((12 * n, dim))
    across = points[:, 1] + points[:, -1] * (dim > 2)
    logs = 0.8 * np.sin(2 * np.pi * points[:, 0]) + 0.5 * np.cos(2 * np.pi * across)
    return _thinned(rng, points, logs - 1.3, n)


def waves(rng: np.random.Generator, n: int, dim: int) -> Drawn:
    """Random waves on a torus."""
    density = random_density(Torus(dim), "waves", int(rng.integers(100, 999)))
    points = density.sample(n, seed=7)
    return points, np.log(density.pdf(points))


def _log_mixture(points: Array, centres: Array, widths: Array, shares: Array) -> Array:
    squares = np.sum(((points[:, None] - centres) / widths) ** 2, axis=2)
    return logsumexp(np.log(shares) - np.log(widths).sum(axis=1) - squares / 2, axis=1)


def _thinned(rng: np.random.Generator, points: Array, log_chances: Array, n: int) -> Drawn:
    kept = np.flatnonzero(rng.random(len(points)) < np.exp(log_chances))[:n]
    return points[kept], log_chances[kept]


ON_A_TORUS = (torus, waves)
# Each cloud's family, dimension and number of points.
CORPUS: list[tuple[Family, int, int]] = [
    (mixture, 2, 2000),
    (mixture, 2, 6000),
    (mixture, 3, 3000),
    (mixture, 4, 5000),
    (mixture, 6, 3000),
    (mixture, 8, 4000),
    (bent, 2, 3000),
    (bent, 3, 4000),
    (bent, 5, 3000),
    (torus, 2, 4000),
    (torus, 3, 3000),
    (torus, 5, 3000),
    (heavy_tails, 2, 3000),
    (heavy_tails, 5, 3000),
    (banana, 2, 3000),
    (banana, 6, 3000),
    (clumps, 2, 3000),
    (towns, 2, 4000),
    (clumps, 3, 3000),
    (cube, 2, 3000),
    (cube, 4, 3000),
    (mixture, 1, 3000),
    (waves, 1, 3000),
    (waves, 1, 1500),
    (clumps, 1, 2000),
    (waves, 2, 3000),
    (waves, 2, 5000),
    (waves, 3, 3000),
]
