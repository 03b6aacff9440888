"""The lowest eigenpairs of one large, connected, symmetric matrix."""

from contextlib import suppress

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import ArpackError

from rhograph._types import Array
from rhograph.spectral.acceleration import lifting_map
from rhograph.spectral.factors import bandwidth, has_full_band, shifted_inverse
from rhograph.spectral.lanczos import TOLERANCE, Map, dominant
from rhograph.spectral.multigrid import multigrid_span

MULTIGRID_ENTRIES = 5_000_000  # with fewer, factors are as fast and fit in a gigabyte or so
MULTIGRID_PAIRS = 30
WEAKEST_ENTRY = 1e-4  # behind a weaker edge, a mode could hide from the coarse levels
LEVELS = 12  # of a search by breadth, up to which Lanczos beats even small factors
LANCZOS_BASIS = 24
INVERSE_BASIS = 12
PATIENT_BASIS = 48
RESTARTS = 100  # before a slower and surer method takes over
BLOCK_STEPS = 20
SPARE_VECTORS = (8, 32, 128)


def lowest(
    matrix: sparse.csr_array,
    k: int,
    floor: float,
    flat: Array,
    solver: str,
    rng: np.random.Generator,
) -> tuple[Array, Array]:
    """Find the ``k`` lowest eigenvalues, ascending, and their vectors as columns.

    ``matrix`` is in Cuthill-McKee order and has a norm of at most 1. ``floor`` is a lower bound of
    its spectrum, and ``flat`` is the vector that it maps to 0 if it is a Laplacian.
    """
    span = None  # the factors, which always work, are the last resort
    width = _dense_width(matrix)
    if solver == "auto" and not has_full_band(matrix):
        compact = matrix.shape[0] < LEVELS * width  # so that few products cross the graph
        small_factors = width**2 < max(2e5, 8 * matrix.nnz)
        solver = "shift-invert" if small_factors and not compact else "lanczos"
        if solver == "shift-invert" and _suits_multigrid(matrix, k, width, floor, flat):
            span = multigrid_span(matrix, k, flat, rng)
    if solver == "lanczos":
        span = _span_by_products(matrix, k, width, rng)
    if span is None:
        span = _span_by_factors(matrix, k, floor, rng)
    values, vectors = _ritz_pairs(matrix, span)
    return values[:k], vectors[:, :k]


def _suits_multigrid(
    matrix: sparse.csr_array, k: int, width: float, floor: float, flat: Array
) -> bool:
    """Whether this is a Laplacian whose factors would dwarf a block of vectors."""
    large = matrix.nnz > MULTIGRID_ENTRIES and width**2 > matrix.shape[0]
    if not (large and k <= MULTIGRID_PAIRS and floor > -1e-12):
        return False
    maps_to_zero = np.linalg.norm(matrix @ flat) < 1e-13 * np.linalg.norm(flat)
    return bool(maps_to_zero and np.abs(matrix.data).min() > WEAKEST_ENTRY)


def _span_by_products(
    matrix: sparse.csr_array, k: int, width: float, rng: np.random.Generator
) -> Array | None:
    """Lanczos on a polynomial of the matrix; ``None`` once it has cost what the factors would."""
    n = matrix.shape[0]
    lifted, degree = lifting_map(matrix, k, rng)
    affordable = width**3 / (1000 * (degree * matrix.nnz + LANCZOS_BASIS * n))
    restarts = int(np.clip(affordable, RESTARTS / degree, 10 * n))
    with suppress(ArpackError):  # close eigenvalues stall it
        return dominant(lifted, n, k, LANCZOS_BASIS, restarts, rng)
    return None


def _span_by_factors(
    matrix: sparse.csr_array, k: int, floor: float, rng: np.random.Generator
) -> Array:
    """Orthonormal vectors whose span holds the lowest ``k``, from the shifted inverse."""
    n = matrix.shape[0]
    inverse = shifted_inverse(matrix, floor)
    with suppress(ArpackError):
        return dominant(inverse, n, k, INVERSE_BASIS, RESTARTS, rng)
    span = _block_iteration(matrix, inverse, k, rng)
    if span is None:  # close eigenvalues far from the shift, which only patience separates
        return dominant(inverse, n, k, PATIENT_BASIS, 10 * n, rng)
    return span


def _dense_width(matrix: sparse.csr_array) -> float:
    """About the size of the dense block in the factors of a matrix in Cuthill-McKee order.

    The bandwidth is the size of a separator: √n on a surface, but a fixed share of n in a network
    without geometry. A tree has a wide band and yet no fill, which only cycles cause.
    """
    n = matrix.shape[0]
    edges = (matrix.nnz - np.count_nonzero(matrix.diagonal())) // 2
    cycles = edges - (n - 1)
    return float(min(bandwidth(matrix), cycles))


def _ritz_pairs(matrix: sparse.csr_array, span: Array) -> tuple[Array, Array]:
    """The best approximations to eigenpairs within the span of orthonormal columns, ascending."""
    values, rotation = np.linalg.eigh(span.T @ (matrix @ span))
    return values, span @ rotation


def _block_iteration(
    matrix: sparse.csr_array, inverse: Map, k: int, rng: np.random.Generator
) -> Array | None:
    """Inverse iteration on ever larger blocks; ``None`` if the lowest ``k`` do not converge.

    Unlike Lanczos, it need not tell apart eigenvalues that differ by rounding, as those of parts
    joined by tiny weights do.
    """
    n = matrix.shape[0]
    vectors = np.empty((n, 0))
    for spare in SPARE_VECTORS:
        added = min(n, 2 * k + spare) - vectors.shape[1]
        vectors = np.c_[vectors, rng.standard_normal((n, added))]
        for _ in range(BLOCK_STEPS):
            span = np.linalg.qr(inverse(vectors))[0]
            values, vectors = _ritz_pairs(matrix, span)
            residuals = matrix @ vectors[:, :k] - vectors[:, :k] * values[:k]
            if np.linalg.norm(residuals, axis=0).max() < TOLERANCE / 10:
                return vectors
    return None
