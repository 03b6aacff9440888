"""The lowest eigenpairs of a very large Laplacian, in memory that grows only as its edges do."""

import numpy as np
from scipy import linalg, sparse

from rhograph._types import Array
from rhograph.graphs.adjacency import with_values
from rhograph.operators.shift import scaled
from rhograph.spectral.lanczos import TOLERANCE, Map

SPARE = 4  # vectors beyond the wanted ones, which then converge whatever the next eigenvalue is
MOST_STEPS = 80
COARSEST = 500  # nodes
RIDGE = 1e-10
DAMPING = 1.6  # of a smoothing step; below 2 it converges


def multigrid_span(
    matrix: sparse.csr_array, k: int, flat: Array, rng: np.random.Generator
) -> Array | None:
    """The lowest ``k`` eigenvectors of a Laplacian that maps ``flat`` to 0, or ``None`` on a stall.

    This is Knyazev's locally optimal block method with a multigrid cycle as its preconditioner.
    A block of more than ``k`` random vectors holds every wanted copy of a repeated eigenvalue.
    """
    cycle = _cycle(matrix, flat)
    size = k + SPARE
    # Rows, in this order: the estimates, their last changes, and new directions.
    basis = np.zeros((3 * size, matrix.shape[0]))
    basis[0] = flat / np.linalg.norm(flat)
    projected = np.zeros((1, 1))
    residuals = rng.standard_normal((len(flat), size), dtype=np.float32)
    for _ in range(MOST_STEPS):
        projected = _extend(matrix, basis, projected, cycle(residuals))
        values, projected = _condense(basis, projected, size)
        residuals, norms = _residuals(matrix, basis[: len(values)], values)
        if norms[:k].max() < TOLERANCE / 10:
            return basis[:k].T.copy()
        residuals = residuals.compress(norms >= TOLERANCE / 10, axis=1)
    return None


def _extend(matrix: sparse.csr_array, basis: Array, projected: Array, directions: Array) -> Array:
    """Append these columns to the orthonormal rows in use, and project the matrix on them all."""
    used = len(projected)
    known = basis[:used]
    new = basis[used : used + directions.shape[1]]
    new[:] = directions.T
    for _ in range(2):  # once leaves too much rounding
        new -= (new @ known.T) @ known
        gram = new @ new.T
        scales = 1 / np.sqrt(gram.diagonal())
        squares, axes = np.linalg.eigh(gram * np.outer(scales, scales))
        whitening = axes.T * scales / np.sqrt(np.maximum(squares, 1e-14))[:, None]
        new[:] = whitening @ new
    total = used + len(new)
    extended = np.pad(projected, (0, len(new)))
    extended[:, used:] = basis[:total] @ (matrix @ new.T)
    extended[used:] = extended[:, used:].T
    return extended


def _condense(basis: Array, projected: Array, size: int) -> tuple[Array, Array]:
    """Keep only the best estimates and their changes; give the values and the projection."""
    values, rotation = np.linalg.eigh(projected)
    rest = rotation[:, size:]
    changes = rest @ np.linalg.qr(rest[:size].T)[0]
    kept = np.c_[rotation[:, :size], changes]
    for part in np.array_split(basis, 1 + basis.shape[1] // 4096, axis=1):  # to need no copy
        part[: kept.shape[1]] = kept.T @ part[: len(kept)]
    return values[:size], kept.T @ projected @ kept


def _residuals(matrix: sparse.csr_array, rows: Array, values: Array) -> tuple[Array, Array]:
    """The residuals as columns, in single precision, and their lengths."""
    vectors = np.ascontiguousarray(rows.T)
    residuals = matrix @ vectors
    vectors *= values
    residuals -= vectors
    return residuals.astype(np.float32), np.sqrt(np.einsum("ij,ij->j", residuals, residuals))


def _cycle(matrix: sparse.csr_array, flat: Array) -> Map:
    """A rough inverse, for many columns at once and in single precision: one V-cycle."""
    if matrix.shape[0] <= COARSEST:
        inverse = linalg.pinvh(matrix.toarray(), atol=RIDGE / 1000).astype(np.float32)
        return lambda sources: inverse @ sources
    matrix.sort_indices()
    single = with_values(matrix, matrix.data.astype(np.float32))
    sums = with_values(single, np.abs(single.data)) @ np.ones(len(flat), dtype=np.float32)
    steps = DAMPING / (sums + RIDGE)
    spread, coarse_flat = _prolongation(matrix, flat, steps)
    coarse_cycle = _cycle(spread.T.tocsr() @ (matrix @ spread), coarse_flat)
    spread = spread.astype(np.float32)
    steps = steps[:, None]

    def cycle(sources: Array) -> Array:
        solution = steps * sources
        solution += spread @ coarse_cycle(spread.T @ (sources - single @ solution))
        solution += steps * (sources - single @ solution)
        return solution

    return cycle


def _prolongation(
    matrix: sparse.csr_array, flat: Array, steps: Array
) -> tuple[sparse.csr_array, Array]:
    """Smoothed pieces of ``flat``, one for each group of neighbours, and their lengths."""
    from pyamg.aggregation import standard_aggregation

    groups = sparse.csr_array(standard_aggregation(sparse.csr_matrix(matrix))[0], dtype=float)
    lengths = np.sqrt(groups.T @ flat**2)
    pieces = scaled(groups, flat, 1 / lengths)
    return pieces - scaled(matrix @ pieces, steps.astype(float), np.ones(len(lengths))), lengths
