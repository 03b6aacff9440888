"""The interface of a space."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import cast

import numpy as np

from rhograph._types import AnnData, Array, PointsLike, Seed
from rhograph.errors import InputError


@dataclass(frozen=True)
class Euclidean:
    """Straight-line distance between rows of coordinates; the base of every other metric.

    Neighbours are found in an *embedding*: coordinates in which each ball of the metric is a
    Euclidean ball, on axes that wrap around if ``period`` is set.
    """

    @property
    def period(self) -> float | None:
        """The length after which each axis of the embedding wraps around."""
        return None

    @property
    def concentric(self) -> bool:
        """Whether a ball's image keeps its centre, and has a size set by its radius alone."""
        return True

    def distance(self, x: Array, y: Array) -> Array:
        """Measure the distances between points, with NumPy's broadcasting.

        Parameters
        ----------
        x, y : ndarray
            Points, as ``validate`` returns them.

        Returns
        -------
        ndarray
            One distance a pair.

        Examples
        --------
        >>> import rhograph as rg
        >>> rg.Disk(5).distance(np.array([[3, 4], [0, 1]]), np.array([0, 0]))
        array([5., 1.])
        """
        return np.linalg.norm(x - y, axis=-1)

    def validate(self, points: PointsLike) -> Array:
        """Check points, and bring them to the form that the other methods take.

        Parameters
        ----------
        points : array_like
            One point a row. A wrong shape or a NaN is refused.

        Returns
        -------
        ndarray
            The points as float64, in the space's own shape.

        Examples
        --------
        >>> import rhograph as rg
        >>> rg.Circle().validate([[0], [1]])
        array([0., 1.])
        """
        return as_rows(points)

    def embed(self, points: Array) -> Array:
        """Give the coordinates in which neighbours are searched for.

        Parameters
        ----------
        points : ndarray
            Points, as ``validate`` returns them.

        Returns
        -------
        ndarray
            One row a point, within ``[0, period)`` if the axes wrap around.

        Examples
        --------
        >>> import rhograph as rg
        >>> rg.Torus().embed(np.array([[1.25, -0.25]]))
        array([[0.25, 0.75]])
        """
        return points[:, None] if points.ndim == 1 else points

    def embed_balls(self, points: Array, radius: Array) -> tuple[Array, Array]:
        """Find the Euclidean balls that stand for the space's own in the embedding.

        Parameters
        ----------
        points : ndarray
            The centres, as ``validate`` returns them.
        radius : ndarray
            One radius for all, or one a point.

        Returns
        -------
        centres, radii : ndarray
            The same balls, in the coordinates of ``embed``.

        Examples
        --------
        >>> import rhograph as rg
        >>> pole = np.array([[0.0, 0.0, 1.0]])
        >>> rg.Sphere().embed_balls(pole, np.array([np.pi]))  # half a turn is a chord of 2
        (array([[0., 0., 1.]]), array([2.]))
        """
        return self.embed(points), radius


class Space(Euclidean, ABC):
    """The base class of the spaces in which points live.

    A space is a metric with a finite volume, from which points can be drawn. A subclass gives
    ``dim``, ``volume``, ``ball_volume`` and ``from_cube``; its distance is Euclidean unless it says
    otherwise.

    Examples
    --------
    >>> class Square(Space):
    ...     dim = 2
    ...     volume = 1.0
    ...
    ...     def ball_volume(self, radius):
    ...         return np.pi * radius**2
    ...
    ...     def from_cube(self, cube):
    ...         return cube
    >>> Square().uniform(5, seed=0).shape
    (5, 2)
    """

    @property
    @abstractmethod
    def dim(self) -> int:
        """The intrinsic dimension."""

    @property
    @abstractmethod
    def volume(self) -> float:
        """The measure of the whole space. The uniform density is its inverse."""

    @abstractmethod
    def ball_volume(self, radius: float) -> float:
        """Give the volume of a ball that meets no boundary and does not overlap itself.

        Parameters
        ----------
        radius : float
            The ball's radius.

        Returns
        -------
        float
            Its length, area or volume, by the space's dimension.

        Examples
        --------
        >>> import rhograph as rg
        >>> rg.Circle().ball_volume(0.25)
        0.5
        """

    @abstractmethod
    def from_cube(self, cube: Array) -> Array:
        """Map the unit cube to the space, so that uniform rows give uniform points.

        Parameters
        ----------
        cube : ndarray
            Numbers in ``[0, 1)``, of shape ``(n, dim)``.

        Returns
        -------
        ndarray
            One point a row.

        Examples
        --------
        >>> import rhograph as rg
        >>> rg.Interval(10).from_cube(np.array([[0.2], [0.5]]))
        array([2., 5.])
        """

    def uniform(self, n: int, seed: Seed = None) -> Array:
        """Draw independent, uniformly distributed points.

        Parameters
        ----------
        n : int
            How many.
        seed : int or Generator, optional
            Makes the draw repeatable.

        Returns
        -------
        ndarray
            The points.

        Examples
        --------
        >>> import rhograph as rg
        >>> rg.Sphere().uniform(100, seed=0).shape
        (100, 3)
        """
        return self.from_cube(np.random.default_rng(seed).random((n, self.dim)))

    def grid(self, n: int) -> Array:
        """Lay out points that stand for equal volumes, as a midpoint rule for integrals.

        Parameters
        ----------
        n : int
            About how many: it is rounded to a whole number along each axis.

        Returns
        -------
        ndarray
            The points.

        Examples
        --------
        >>> import rhograph as rg
        >>> rg.Interval(8).grid(4)
        array([1., 3., 5., 7.])
        """
        side = round(n ** (1 / self.dim))
        cells = np.indices((side,) * self.dim).reshape(self.dim, -1).T
        return self.from_cube((cells + 0.5) / side)


def as_rows(points: PointsLike, columns: int | None = None) -> Array:
    """One finite float64 row a point. A 1-D array is one column; an AnnData, its embedding."""
    if hasattr(points, "obsm"):
        from rhograph.spaces.from_anndata import anndata_points

        points = anndata_points(cast(AnnData, points))
    rows = np.asarray(points, dtype=np.float64)
    if rows.ndim == 1:
        rows = rows[:, None]
    if rows.ndim != 2 or columns not in (None, rows.shape[1]):
        raise InputError(f"points have shape {rows.shape}; give shape (n, {columns or 'd'})")
    if not np.isfinite(rows).all():
        row = np.flatnonzero(~np.isfinite(rows).all(axis=1))[0]
        raise InputError(f"point {row} has a NaN or infinite coordinate; mend or remove it")
    return rows


def wrap(values: Array, period: float) -> Array:
    """Reduce to ``[0, period)``."""
    if values.size == 0 or (values.min() >= 0 and values.max() < period):
        return values
    reduced = values % period
    return reduced % period  # rounding has turned any tiny negative into the period itself


def wrapped_gap(x: Array, y: Array, period: float) -> Array:
    """The shorter way from ``x`` to ``y`` along an axis that wraps around."""
    gap = wrap(np.abs(x - y), period)
    return np.minimum(gap, period - gap)


def check_positive(**sizes: float) -> None:
    """Refuse a size that is not finite and above zero."""
    for name, size in sizes.items():
        if not 0 < size < np.inf:
            raise InputError(f"{name} is {size}; give a finite number above 0")
