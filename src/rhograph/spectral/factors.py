"""Solving with a symmetric matrix in Cuthill-McKee order, shifted to just below its spectrum."""

from contextlib import suppress
from functools import partial

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import splu

from rhograph.graphs.adjacency import row_indices
from rhograph.spectral.lanczos import Map

GAP = 1e-10  # between the shift and the spectrum, for a matrix of norm 1
BAND_FILL = 12  # the entries of a band for each of the matrix's, up to which it beats SuperLU
WIDEST_BAND = 1500


def shifted_inverse(matrix: sparse.csr_array, floor: float) -> Map:
    """Solving with the matrix less a lower bound of its spectrum: ``floor``, or 0 if that holds."""
    banded = has_full_band(matrix)
    if floor < -1e-9:  # the bound may be far too low: the pivots' signs tell if 0 is one too
        with suppress(np.linalg.LinAlgError):
            return _band_solver(matrix, 0) if banded else _sparse_solver(matrix, 0, sure=False)
    return _band_solver(matrix, floor) if banded else _sparse_solver(matrix, floor, sure=True)


def bandwidth(matrix: sparse.csr_array) -> int:
    """How far an entry lies from the diagonal at most. Rows are sorted, and none is empty."""
    return int(np.max(np.arange(matrix.shape[0]) - matrix.indices[matrix.indptr[:-1]]))


def has_full_band(matrix: sparse.csr_array) -> bool:
    """Whether the band is narrow and full enough to be factorised as a dense one."""
    width = bandwidth(matrix)
    return width <= WIDEST_BAND and width * matrix.shape[0] <= BAND_FILL * matrix.nnz


def _band_solver(matrix: sparse.csr_array, shift: float) -> Map:
    """By Cholesky's method, which fails by itself unless the shifted matrix is definite."""
    rows = row_indices(matrix)
    upper = matrix.indices >= rows
    rows = rows[upper]
    band = np.zeros((bandwidth(matrix) + 1, matrix.shape[0]), order="F")
    band[matrix.indices[upper] - rows, rows] = matrix.data[upper]
    band[0] -= shift - GAP
    factor = linalg.cholesky_banded(band, overwrite_ab=True, lower=True, check_finite=False)
    return lambda sources: linalg.lapack.dpbtrs(factor, sources, lower=True)[0]


def _sparse_solver(matrix: sparse.csr_array, shift: float, *, sure: bool) -> Map:
    """By SuperLU. Unless the shifted matrix is ``sure`` to be definite, that is checked."""
    shifted = matrix - (shift - GAP) * sparse.eye_array(matrix.shape[0], format="csr")
    options = {"SymmetricMode": True}  # definite, so no pivoting, and half the fill
    factors = splu(
        shifted.T, "MMD_AT_PLUS_A", diag_pivot_thresh=0, relax=1, panel_size=4, options=options
    )
    if not (sure or np.all(factors.U.diagonal() > 0)):
        raise np.linalg.LinAlgError("the shifted matrix is not definite")
    return partial(factors.solve, trans="T")  # the same system, in a faster routine
