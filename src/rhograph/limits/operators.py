"""The limit operators. Each is (1/b)·div(a∇u), for two weights a and b of the space."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rhograph._types import Array
from rhograph.errors import InputError
from rhograph.spaces.torus import unit_ball_volume

type Field = Callable[[Array], Array]
"""A function of points: shape ``(n, d)``, or ``(n,)`` in one dimension."""
STEP = 1e-3  # of the finite differences


@dataclass(frozen=True)
class LimitOperator:
    """u ↦ (1/b)·div(a∇u) on a flat space without boundary."""

    a: Field
    b: Field

    def __call__(self, u: Field, points: ArrayLike) -> Array:
        """Apply the operator to a function, by central differences.

        Parameters
        ----------
        u : callable
            A function of points.
        points : array_like
            Of shape ``(n, d)``, or ``(n,)`` in one dimension.

        Returns
        -------
        ndarray
            The result at each point.
        """
        x = np.asarray(points, dtype=float)
        total = np.zeros(len(x))
        axes = STEP * np.eye(x.shape[1]) if x.ndim == 2 else [STEP]
        for axis in axes:
            total += sum(self.a(x + h / 2) * (u(x + h) - u(x)) for h in (axis, -axis))
        return total / (STEP**2 * self.b(x))


def limit_operator(
    kind: str, density: Field, measure: Field | None = None, dim: int = 1
) -> LimitOperator:
    """Give the differential operator that a graph Laplacian tends to as the sample grows.

    The Laplacian is negated, and multiplied by the scale in the last column.

    ==================  ==============================  ==============================
    ``"corrected"``     Δu                              ``radius_scale``
    ``"none"``          ρΔu + 2∇ρ·∇u                    ``radius_scale`` / (N·ω_d·r^d)
    ``"rw"``            Δu + 2∇log ρ·∇u (the ε-graph)   ``radius_scale``
    ``"sym"`` (K form)  Δu + ∇log ρ·∇u                  ``radius_scale``
    ``"knn"``           ρ^(−2/d)·[Δu + ∇log(νρ^(1−2/d))·∇u]   ``knn_scale``
    ==================  ==============================  ==============================

    Parameters
    ----------
    kind : {"corrected", "none", "rw", "sym", "knn"}
        Which Laplacian.
    density : callable
        ρ, as a function of points.
    measure : callable, optional
        The generalised Laplacian's ν, for ``"knn"`` only; by default 1.
    dim : int
        The dimension d of the space.

    Returns
    -------
    LimitOperator
        Call it with a function u and some points for its values there.

    Examples
    --------
    >>> walk = limit_operator("rw", density=np.exp)  # Δu + 2u′
    >>> walk(np.square, [0, 1]).round(3)
    array([2., 6.])
    """
    powers_by_kind = {
        "corrected": (0, 0),
        "none": (2, 1),
        "rw": (2, 2),
        "sym": (1, 1),
        "knn": (1 - 2 / dim, 1),
    }
    if kind not in powers_by_kind:
        raise InputError(f"unknown kind {kind!r}; choose from {', '.join(powers_by_kind)}")
    if measure and kind != "knn":
        raise InputError('only the kind "knn" has a measure')

    def weight(power: float) -> Field:
        return lambda x: density(x) ** power * (measure(x) if measure else 1)

    power_of_a, power_of_b = powers_by_kind[kind]
    return LimitOperator(weight(power_of_a), weight(power_of_b))


def radius_scale(radius: float, dim: int = 1) -> float:
    """Give the factor that takes a radius graph's normalised Laplacian to its limit.

    It is 2(d + 2)/r².

    Parameters
    ----------
    radius : float
        The graph's radius r.
    dim : int
        The dimension d of the space.

    Returns
    -------
    float
        The factor.

    Examples
    --------
    >>> radius_scale(0.5)
    24.0
    """
    return 2 * (dim + 2) / radius**2


def knn_scale(n: int, n_neighbors: int, dim: int = 1) -> float:
    """Give the factor that takes a kNN graph's generalised Laplacian to its limit.

    It is 2(d + 2)·(ω_d·n/k)^(2/d), where ω_d is the volume of the unit ball.

    Parameters
    ----------
    n : int
        The number of points.
    n_neighbors : int
        The number k of neighbours of each.
    dim : int
        The dimension d of the space.

    Returns
    -------
    float
        The factor.

    Examples
    --------
    >>> round(knn_scale(100, 20))  # 6·(2·5)²
    600
    """
    return 2 * (dim + 2) * (unit_ball_volume(dim) * n / n_neighbors) ** (2 / dim)
