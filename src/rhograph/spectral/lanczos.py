"""Lanczos's method for the top eigenvectors of a symmetric map, with every repeated one."""

from collections.abc import Callable

import numpy as np
from scipy.sparse.linalg import LinearOperator, eigsh

from rhograph._types import Array

type Map = Callable[[Array], Array]
TOLERANCE = 1e-9
RISK = 1e-6  # about the chance that a random start hides an eigenvector from the last search
CHECK_STEPS = 10  # for each vector of the basis


def dominant(
    apply: Map, n: int, k: int, basis: int, restarts: int, rng: np.random.Generator
) -> Array:
    """Orthonormal vectors whose span holds the top ``k`` eigenvectors, of positive eigenvalues.

    Lanczos can miss a copy of a repeated eigenvalue, so it runs again on the complement of what
    it has found, until nothing there belongs among the top ``k``.
    """
    values, vectors = _outstanding(apply, rng.standard_normal(n))

    def project(x: Array) -> Array:
        return x - np.dot(vectors @ x, vectors) if len(vectors) else x

    def deflated(x: Array) -> Array:
        return project(apply(project(x)))

    def search(count: int, start: Array, tolerance: float) -> tuple[Array, Array]:
        return eigsh(
            LinearOperator((n, n), deflated, dtype=float),
            count,
            which="LA",
            v0=start,
            ncv=min(n, max(2 * count + 4, basis)),
            maxiter=restarts,
            tol=tolerance,
            rng=rng,
        )

    if k > len(values):
        start = project(rng.standard_normal(n))
        new_values, new_vectors = search(k - len(values), start, TOLERANCE)
        values = np.r_[values, new_values]
        vectors = np.r_[vectors, new_vectors.T]
    while True:
        start = project(rng.standard_normal(n))
        threshold = np.sort(values)[-k] * (1 + 1e-10)
        if surely_below(deflated, threshold, start, CHECK_STEPS * basis):
            break
        rough_values, rough_vectors = search(1, start, 1e-5)
        if rough_values[0] <= threshold:
            break
        new_values, new_vectors = search(1, rough_vectors[:, 0], TOLERANCE)
        values = np.r_[values, new_values]
        vectors = np.r_[vectors, new_vectors.T]
    return _orthonormal(vectors)


def surely_below(apply: Map, threshold: float, start: Array, most_steps: int) -> bool:
    """Whether Lanczos shows that no eigenvalue reaches the threshold, but for a chance of RISK.

    Step j makes the unit vector p_j(map)·start, for a polynomial p_j. While all p_j(threshold) are
    positive they grow from there on, so an eigenvector beyond has at most 1/p_j(threshold) of the
    start. A random start has about 1/√n of every vector.
    """
    enough = np.sqrt(len(start)) / RISK
    vector = start / np.linalg.norm(start)
    previous_vector = np.zeros(len(start))
    growth = 1.0
    previous_growth = 0.0
    coupling = 0.0
    for _ in range(most_steps):
        image = apply(vector) - coupling * previous_vector
        diagonal = image @ vector
        image -= diagonal * vector
        unscaled_growth = (threshold - diagonal) * growth - coupling * previous_growth
        coupling = float(np.sqrt(image @ image))
        if unscaled_growth <= 0:
            return False
        if unscaled_growth > enough * coupling:
            return True
        previous_vector = vector
        previous_growth = growth
        vector = image / coupling
        growth = unscaled_growth / coupling
    return False


def _outstanding(apply: Map, start: Array) -> tuple[Array, Array]:
    """The top eigenvalue and its vector, as a row, if a few plain iterations find them; else none.

    After inverting, the top eigenvalue can dwarf the rest and cost them their digits.
    """
    top = apply(start)
    top /= np.linalg.norm(top)
    change = np.inf
    while True:
        image = apply(top)
        size = np.linalg.norm(image)
        before = change
        change = float(np.linalg.norm(image / size - top))
        top = image / size
        if change < 1e-12 or change > before / 3:
            break
    if change < TOLERANCE:
        return np.array([size]), top[None]
    return np.empty(0), np.empty((0, len(start)))


def _orthonormal(rows: Array) -> Array:
    """Orthonormal columns with the span of these nearly orthonormal rows."""
    triangle = np.linalg.cholesky(rows @ rows.T)
    return rows.T @ np.linalg.inv(triangle).T
