"""Densities on the circle with a closed-form distribution function."""

from abc import abstractmethod

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import i0e, ive

from rhograph._types import Array, Seed
from rhograph.densities.base import Density
from rhograph.errors import InputError
from rhograph.spaces.circle import Circle

TAU = 2 * np.pi


class CircularDensity(Density):
    """A density on the circle."""

    space = Circle()

    @abstractmethod
    def _wobble(self, angles: Array) -> Array:
        """A periodic antiderivative of ρ − 1/2π."""

    def cdf(self, angles: ArrayLike) -> Array:
        """Give the probability of falling below each angle.

        Parameters
        ----------
        angles : array_like
            In radians.

        Returns
        -------
        ndarray
            The integral of ρ from −π. It gains 1 with each further turn.

        Examples
        --------
        >>> VonMises(kappa=2).cdf([0, np.pi]).round(9)
        array([0.5, 1. ])
        """
        x = np.asarray(angles, dtype=float)
        return (x + np.pi) / TAU + self._wobble(x) - self._wobble(np.array(-np.pi))

    def ball_probability(self, angles: ArrayLike, radius: ArrayLike) -> Array:
        """Give the probability of falling within some distance of each angle.

        Parameters
        ----------
        angles : array_like
            The centres, in radians.
        radius : array_like
            One distance for all, or one an angle.

        Returns
        -------
        ndarray
            The probabilities.

        Examples
        --------
        >>> VonMises(kappa=0).ball_probability([0, 1], np.pi / 4).round(9)  # a quarter of a turn
        array([0.25, 0.25])
        """
        reach = np.clip(radius, 0, np.pi)
        return self.cdf(np.add(angles, reach)) - self.cdf(np.subtract(angles, reach))


class SineSeries(CircularDensity):
    """A density on the circle that is a constant plus sine waves.

    ρ(x) = 1/2π + Σ_{k≥1} c_k sin k(x − μ) / (2π Σ_{j≥0} |c_j|).

    Parameters
    ----------
    coefficients : array_like
        c₀, c₁, …, with c₀ ≠ 0. The larger c₀ is beside the rest, the flatter the density.
    mu : float
        The angle μ by which it is turned.

    Examples
    --------
    >>> 2 * np.pi * SineSeries([1, 1]).pdf([-np.pi / 2, 0, np.pi / 2])
    array([0.5, 1. , 1.5])
    >>> round(float(SineSeries([1, 1]).cdf(0)), 6)  # 1/2 − 1/2π
    0.340845
    """

    def __init__(self, coefficients: ArrayLike, mu: float = 0.0) -> None:
        c = _coefficients(coefficients, mu)
        if c[0] == 0:
            raise InputError("c₀ is 0, so the density can reach 0; give a non-zero c₀")
        self.mu = mu
        self.amplitudes = c[1:] / (TAU * np.abs(c).sum())
        self.peak = 1 / TAU + np.abs(self.amplitudes).sum()

    def pdf(self, points: ArrayLike) -> Array:
        x = np.asarray(points) - self.mu
        terms = (c * np.sin(k * x) for k, c in enumerate(self.amplitudes, 1))
        return sum(terms, np.full(x.shape, 1 / TAU))

    def _wobble(self, angles: Array) -> Array:
        terms = (-c / k * np.cos(k * (angles - self.mu)) for k, c in enumerate(self.amplitudes, 1))
        return sum(terms, np.zeros(angles.shape))


class GeneralizedVonMises(CircularDensity):
    """A density on the circle that is a constant plus von Mises bumps of several frequencies.

    ρ(x) ∝ c₀ + s + Σ_{k≥1} c_k exp(κ cos k(x − μ)) / I₀(κ).

    The offset s = e^κ Σ max(0, −c_k) / I₀(κ) keeps ρ positive.

    Parameters
    ----------
    coefficients : array_like
        c₀, c₁, …, with c₀ > 0. The term of c_k has k bumps.
    kappa : float
        The concentration κ, 0 or more: the larger, the narrower the bumps.
    mu : float
        The angle μ by which it is turned.

    Examples
    --------
    >>> two_bumps = GeneralizedVonMises([1, 0, 1], kappa=3)
    >>> two_bumps.cdf([-np.pi / 2, 0, np.pi / 2]).round(9)  # the four quarters are alike
    array([0.25, 0.5 , 0.75])
    """

    def __init__(self, coefficients: ArrayLike, kappa: float, mu: float = 0.0) -> None:
        c = _coefficients(coefficients, mu)
        if c[0] <= 0:
            raise InputError(f"c₀ is {c[0]}; give a c₀ above 0")
        self._mix(c, kappa, mu)

    def _mix(self, c: Array, kappa: float, mu: float) -> None:
        if not 0 <= kappa < np.inf:
            raise InputError(f"kappa is {kappa}; give a finite number, 0 or more")
        floor = c[0] + np.maximum(0, -c[1:]).sum() / i0e(kappa)
        total = TAU * (floor + c[1:].sum())
        self.kappa = kappa
        self.mu = mu
        self.floor = floor / total
        self.amplitudes = c[1:] / total
        self.peak = self.floor + np.maximum(0, self.amplitudes).sum() / i0e(kappa)

    def pdf(self, points: ArrayLike) -> Array:
        x = np.asarray(points) - self.mu
        terms = (
            c / i0e(self.kappa) * np.exp(self.kappa * (np.cos(k * x) - 1))
            for k, c in enumerate(self.amplitudes, 1)
        )
        return sum(terms, np.full(x.shape, self.floor))

    def _wobble(self, angles: Array) -> Array:
        # exp(κ cos t) / I₀ = 1 + 2 Σ_j (I_j / I₀) cos jt, and I_j / I₀ falls like exp(−j² / 2κ).
        orders = np.arange(1, int(9 * np.sqrt(self.kappa)) + 16)
        ratios = ive(orders, self.kappa) / i0e(self.kappa)
        terms = (
            2 * c * ratio / (j * k) * np.sin(j * k * (angles - self.mu))
            for k, c in enumerate(self.amplitudes, 1)
            for j, ratio in zip(orders, ratios, strict=True)
        )
        return sum(terms, np.zeros(angles.shape))


class VonMises(GeneralizedVonMises):
    """A density on the circle with one bell-shaped bump.

    ρ(x) = exp(κ cos(x − μ)) / (2π I₀(κ)).

    Parameters
    ----------
    kappa : float
        The concentration κ, 0 or more. At 0 the density is uniform.
    mu : float
        The angle μ of the peak.

    Examples
    --------
    >>> highest, lowest = VonMises(kappa=np.log(3)).pdf([0, np.pi])
    >>> print(round(highest / lowest, 9))  # exp(2κ)
    9.0
    """

    def __init__(self, kappa: float, mu: float = 0.0) -> None:
        self._mix(_coefficients([0, 1], mu), kappa, mu)


def _coefficients(coefficients: ArrayLike, mu: float) -> Array:
    c = np.asarray(coefficients, dtype=float)
    if c.ndim != 1 or not c.size or not np.isfinite([*c, mu]).all():
        raise InputError("give a finite mu, and the coefficients as finite numbers c₀, c₁, …")
    return c


CIRCULAR_FAMILIES = ("sine", "von-mises", "generalized-von-mises")


def random_circular(family: str, seed: Seed = None) -> CircularDensity:
    """A random member of one of ``CIRCULAR_FAMILIES``, with at most five harmonics."""
    rng = np.random.default_rng(seed)
    mu = rng.uniform(-np.pi, np.pi)
    c = np.r_[rng.uniform(0.1, 0.5), rng.uniform(-1, 1, rng.integers(1, 6))]
    if family == "sine":
        return SineSeries(c, mu)
    if family == "von-mises":
        return VonMises(rng.uniform(0.3, 2), mu)
    if family == "generalized-von-mises":
        return GeneralizedVonMises(c, rng.uniform(0.5, 4), mu)
    raise InputError(f"unknown family {family!r}; choose from {', '.join(CIRCULAR_FAMILIES)}")
