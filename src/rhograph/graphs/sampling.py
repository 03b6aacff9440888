"""Random geometric graphs whose density is known."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import brentq

from rhograph._sizes import check_size
from rhograph._types import Array, Seed
from rhograph.densities.base import Density
from rhograph.errors import InputError
from rhograph.graphs.build import radius_graph
from rhograph.spaces.base import Space

HUB_REACH = (3, 9)  # a hub's ball, in volumes of an ordinary one


@dataclass(frozen=True)
class Sample:
    """Points, the true density at each, and their radius graph."""

    points: Array
    density: Array
    radius: Array
    adjacency: sparse.csr_array


def sample_graph(
    density: Density, n: int, mean_degree: float = 15, hubs: float = 0, seed: Seed = None
) -> Sample:
    """Draw a random geometric graph whose density is known.

    Parameters
    ----------
    density : Density
        From which the points are drawn.
    n : int
        The number of nodes.
    mean_degree : float
        The radius is chosen to give about this many neighbours a node.
    hubs : float
        The share of the points that have a larger ball, of 3 to 9 times the usual volume.
    seed : int or Generator, optional
        Makes the draw repeatable.

    Returns
    -------
    Sample
        It holds the ``points``, the true ``density`` at each, the ``radius`` (one a point if there
        are hubs) and the ``adjacency`` matrix.

    Examples
    --------
    >>> import rhograph as rg
    >>> drawn = sample_graph(rg.VonMises(kappa=1), 1000, mean_degree=8, seed=0)
    >>> round(drawn.adjacency.nnz / 1000)
    8
    """
    if not 0 < mean_degree < n - 1:
        raise InputError(f"the mean degree is {mean_degree}; with {n} nodes keep it in 0..{n - 1}")
    if not 0 <= hubs <= 1:
        raise InputError(f"the share of hubs is {hubs}; give a number from 0 to 1")
    check_size(n * mean_degree / 2, "edges", "this mean degree gives", "choose a smaller one")
    rng = np.random.default_rng(seed)
    space = density.space
    points = density.sample(n, rng)
    rho = density.pdf(points)
    stretch: Array = np.array(1.0)
    if hubs:
        is_hub = rng.random(n) < hubs
        volumes = np.where(is_hub, rng.uniform(*HUB_REACH, n), 1)
        stretch = volumes ** (1 / space.dim)
    volume = mean_degree / (n * rho.mean())
    for _ in range(3):  # boundaries, hubs and narrow peaks move the degree off the formula
        radius = _radius_of(space, volume) * stretch
        adjacency = radius_graph(points, radius, space)
        excess = max(adjacency.nnz, 1) / (n * mean_degree)
        if abs(excess - 1) < 0.05:
            break
        volume /= excess
    return Sample(points, rho, radius, adjacency)


def _radius_of(space: Space, volume: float) -> float:
    volume = min(volume, space.volume)
    high = 1.0
    while space.ball_volume(high) < volume:
        high *= 2
    return brentq(lambda radius: space.ball_volume(radius) - volume, 0, high, xtol=1e-15)
