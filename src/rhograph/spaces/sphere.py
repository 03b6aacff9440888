"""The unit sphere."""

import numpy as np
from numpy.typing import ArrayLike

from rhograph._types import Array, PointsLike
from rhograph.errors import InputError
from rhograph.spaces.base import Space, as_rows


class Sphere(Space):
    """The unit sphere, with great-circle distance in radians.

    Points are unit vectors, of shape ``(n, 3)``.

    Examples
    --------
    >>> pole = Sphere.from_degrees([90], [0])
    >>> on_equator = Sphere.from_degrees([0], [30])
    >>> np.degrees(Sphere().distance(pole, on_equator))
    array([90.])
    """

    dim = 2
    volume = 4 * np.pi

    @staticmethod
    def from_degrees(latitude: ArrayLike, longitude: ArrayLike) -> Array:
        """Turn latitudes and longitudes into points on the sphere.

        Parameters
        ----------
        latitude, longitude : array_like
            Degrees north and east, of one shape.

        Returns
        -------
        ndarray
            Unit vectors, along a new last axis.

        Examples
        --------
        >>> Sphere.from_degrees([0, 90], [90, 0]).round(9)
        array([[0., 1., 0.],
               [0., 0., 1.]])
        """
        up = np.radians(np.asarray(latitude))
        east = np.radians(np.asarray(longitude))
        if np.any(np.abs(up) > np.pi / 2):
            raise InputError("a latitude is beyond ±90°; are latitude and longitude swapped?")
        return np.stack([np.cos(up) * np.cos(east), np.cos(up) * np.sin(east), np.sin(up)], axis=-1)

    def distance(self, x: Array, y: Array) -> Array:
        # Unlike arccos of the dot product, this is accurate for close and for opposite points.
        return 2 * np.arctan2(np.linalg.norm(x - y, axis=-1), np.linalg.norm(x + y, axis=-1))

    def validate(self, points: PointsLike) -> Array:
        rows = as_rows(points, 3)
        lengths = np.linalg.norm(rows, axis=1, keepdims=True)
        if np.any(np.abs(lengths - 1) > 1e-3):
            raise InputError("points on the sphere must have length 1; see Sphere.from_degrees")
        return rows / lengths

    def embed_balls(self, points: Array, radius: Array) -> tuple[Array, Array]:
        return points, 2 * np.sin(np.minimum(radius, np.pi) / 2)

    def ball_volume(self, radius: float) -> float:
        return self.volume * np.sin(min(radius, np.pi) / 2) ** 2

    def from_cube(self, cube: Array) -> Array:
        latitude = np.degrees(np.arcsin(2 * cube[:, 0] - 1))
        longitude = 360 * cube[:, 1]
        return self.from_degrees(latitude, longitude)
