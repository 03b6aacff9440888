"""The interface of a density, and exact sampling by rejection."""

from abc import ABC, abstractmethod

import numpy as np

from rhograph._sizes import check_size
from rhograph._types import Array, Seed
from rhograph.errors import InputError
from rhograph.spaces.base import Space

BLOCK = 2**12  # points whose density is computed at a time, so that the work stays in the cache


class Density(ABC):
    """The base class of probability densities on a space.

    A subclass gives ``space``, ``peak`` and ``pdf``, and can then be sampled.

    Attributes
    ----------
    space : Space
        The space, with respect to whose volume ρ integrates to 1.
    peak : float
        An upper bound of ρ.

    Examples
    --------
    >>> import rhograph as rg
    >>> class Ramp(Density):
    ...     space = rg.Interval()
    ...     peak = 2.0
    ...
    ...     def pdf(self, points):
    ...         return 2 * points
    >>> print(Ramp().sample(100_000, seed=0).mean().round(2))
    0.67
    """

    space: Space
    peak: float

    @abstractmethod
    def pdf(self, points: Array) -> Array:
        """Evaluate the density at some points.

        Parameters
        ----------
        points : ndarray
            Points of the space.

        Returns
        -------
        ndarray
            ρ at each.

        Examples
        --------
        >>> import rhograph as rg
        >>> rg.random_density(rg.Interval(4), "uniform").pdf(np.array([1.0, 3.0]))
        array([0.25, 0.25])
        """

    def sample(self, n: int, seed: Seed = None) -> Array:
        """Draw independent points from the density, exactly.

        Parameters
        ----------
        n : int
            How many.
        seed : int or Generator, optional
            Makes the draw repeatable.

        Returns
        -------
        ndarray
            The points. On a circle or an interval they come sorted.

        Examples
        --------
        >>> import rhograph as rg
        >>> rg.VonMises(kappa=10_000, mu=2).sample(3, seed=0).round(1)  # all close to mu
        array([2., 2., 2.])
        """
        if n < 0:
            raise InputError(f"cannot draw {n} points; give a count of 0 or more")
        check_size(n, "nodes", "the sample would have", "draw fewer")
        rng = np.random.default_rng(seed)
        kept = [self.space.uniform(0, rng)]
        missing = n
        while missing > 0:
            tries = min(int(1.1 * missing * self.peak * self.space.volume) + 16, 2**20)
            offered = self.space.uniform(tries, rng)
            heights = rng.random(tries) * self.peak
            blocks = np.split(offered, range(BLOCK, tries, BLOCK))
            densities = np.concatenate([self.pdf(block) for block in blocks])
            kept.append(offered[heights < densities])
            missing -= len(kept[-1])
        points = np.concatenate(kept)[:n]
        return np.sort(points) if points.ndim == 1 else points
