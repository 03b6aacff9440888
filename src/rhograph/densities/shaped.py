"""Densities on any space, from a function of the points."""

from collections.abc import Callable

import numpy as np
from scipy.special import expit

from rhograph._types import Array, Seed
from rhograph.densities.base import Density
from rhograph.densities.circular import CIRCULAR_FAMILIES, random_circular
from rhograph.errors import InputError
from rhograph.spaces.base import Space
from rhograph.spaces.circle import Circle


class ShapedDensity(Density):
    """A density on any space that is proportional to a function of your own.

    Sampling is exact. The constant in ``pdf`` comes from a midpoint rule.

    Parameters
    ----------
    space : Space
        Where the points live.
    shape : callable
        Takes an array of points, and gives a positive number for each.
    bound : float
        A value that ``shape`` never exceeds. The closer, the faster the sampling.
    grid : int
        About how many points the midpoint rule takes.

    Examples
    --------
    >>> import rhograph as rg
    >>> slope = ShapedDensity(rg.Interval(), lambda x: 1 + 2 * x, bound=3)  # its integral is 2
    >>> slope.pdf(np.array([0, 0.5, 1]))
    array([0.5, 1. , 1.5])
    """

    def __init__(
        self, space: Space, shape: Callable[[Array], Array], bound: float, grid: int = 2**14
    ) -> None:
        values = shape(space.grid(grid))
        if not (values.min() > 0 and values.max() <= bound * (1 + 1e-12)):
            raise InputError(
                f"shape ranges from {values.min():.3g} to {values.max():.3g}; "
                f"it must stay above 0 and at most bound={bound:.3g}"
            )
        self.space = space
        self.shape = shape
        self.total = values.mean() * space.volume
        self.peak = bound / self.total

    def pdf(self, points: Array) -> Array:
        return self.shape(points) / self.total


SHAPED_FAMILIES = ("uniform", "bumps", "waves", "plateau", "peak", "field", "rough")
CENTRES = {"field": (3, 25), "rough": (32, 33)}  # the range of their number, if not 1 to 5


def random_density(space: Space, family: str = "bumps", seed: Seed = None) -> Density:
    """Draw a random density on a space.

    Each family is a function of the distances to random centres:

    - ``"uniform"``: a constant.
    - ``"bumps"``: a floor plus up to five Gaussians.
    - ``"waves"``: the exponential of a sum of ripples.
    - ``"plateau"``: a ball that is 2 to 8 times denser, with a soft edge.
    - ``"peak"``: one narrow Gaussian, 10 to 40 times the floor.
    - ``"field"``: the exponential of up to 24 Gaussians of either sign, squashed to a bounded
      range.
    - ``"rough"``: the same with 32 Gaussians of ever smaller width, over a range of up to e¹²,
      since real places span orders of magnitude.

    Parameters
    ----------
    space : Space
        Where the points live.
    family : str
        One of the above. The circle also has ``"sine"``, ``"von-mises"`` and
        ``"generalized-von-mises"``.
    seed : int or Generator, optional
        Makes the draw repeatable.

    Returns
    -------
    Density
        The density.

    Examples
    --------
    >>> import rhograph as rg
    >>> density = random_density(rg.Interval(4), "bumps", seed=0)
    >>> print(density.pdf(density.space.grid(1000)).mean().round(3))  # 1 over the length
    0.25
    """
    on_circle = isinstance(space, Circle)
    if on_circle and family in CIRCULAR_FAMILIES:
        return random_circular(family, seed)
    rng = np.random.default_rng(seed)
    fewest, too_many = CENTRES.get(family, (1, 6))
    count = int(rng.integers(fewest, too_many))
    centres = space.uniform(count, rng)
    extent = space.distance(space.uniform(256, rng), space.uniform(256, rng)).mean()

    def far(points: Array) -> Array:
        """Distances to the centres, in units of the mean distance: shape (n, count)."""
        columns = np.asfortranarray(points)  # sums over two or three coordinates are slow in rows
        distances = np.array([space.distance(columns, centre) for centre in centres])
        return np.ascontiguousarray(distances.T) / extent

    def bells(points: Array, widths: Array | float) -> Array:
        """A Gaussian of height 1 around each centre: shape (n, count)."""
        return np.exp(-((far(points) / widths) ** 2) / 2)

    if family == "uniform":
        return ShapedDensity(space, lambda x: np.ones(len(x)), 1)
    if family == "bumps":
        widths = rng.uniform(0.15, 0.6, count)
        heights = rng.uniform(1, 6, count)
        return ShapedDensity(space, lambda x: 1 + bells(x, widths) @ heights, 1 + heights.sum())
    if family == "waves":
        rates = rng.uniform(1, 5, count)
        sizes = rng.uniform(0.3, 1, count) / np.sqrt(count)
        return ShapedDensity(
            space, lambda x: np.exp(np.cos(far(x) * rates) @ sizes), np.exp(sizes.sum())
        )
    if family == "plateau":
        edge = rng.uniform(0.4, 1)
        blur = rng.uniform(0.03, 0.12)
        gain = rng.uniform(1, 7)
        return ShapedDensity(
            space, lambda x: 1 + gain * expit((edge - far(x)[:, 0]) / blur), 1 + gain
        )
    if family == "peak":
        width = rng.uniform(0.03, 0.06) * space.dim
        gain = rng.uniform(9, 39)
        return ShapedDensity(space, lambda x: 1 + gain * bells(x, width)[:, 0], 1 + gain)
    if family == "field":
        width = np.exp(rng.uniform(np.log(0.08), np.log(0.6))) * np.sqrt(space.dim)
        heights = rng.normal(0, 2 / np.sqrt(count), count)
        span = rng.uniform(0.4, 2.2)
        return ShapedDensity(
            space, lambda x: np.exp(span * np.tanh(bells(x, width) @ heights)), np.exp(span)
        )
    if family == "rough":
        widths = rng.uniform(0.15, 0.7) * np.arange(1, count + 1) ** (-0.8 / space.dim)
        heights = rng.normal(size=count) * widths ** rng.uniform(0, 0.5)
        probes = bells(space.grid(1024), widths) @ heights
        gain = rng.uniform(0.5, 1.8) / probes.std()
        top = np.quantile(probes, 0.99)
        return ShapedDensity(
            space, lambda x: np.exp((gain * (bells(x, widths) @ heights - top)).clip(-12, 0)), 1
        )
    known = SHAPED_FAMILIES + (CIRCULAR_FAMILIES if on_circle else ())
    raise InputError(f"unknown family {family!r} on this space; choose from {', '.join(known)}")
