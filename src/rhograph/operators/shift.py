"""Shift operators and Laplacians, observed or corrected for the sampling density."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from rhograph._types import Array, GraphLike
from rhograph.errors import InputError
from rhograph.graphs.adjacency import as_adjacency, entry_slices, with_values
from rhograph.operators.normalizations import Normalization, exponents


def shift_operator(
    adjacency: GraphLike, density: ArrayLike | None = None, normalization: Normalization = "sym"
) -> sparse.csr_array:
    """Build the matrix that sums over each node's neighbours, corrected for the sampling density.

    It is T = diag(m)^-a · B · diag(w) · diag(m)^-b, with B = A + I, w = 1/(Nρ) and m = Bw. An
    existing self-loop keeps its weight and is not added again. An isolated node has the diagonal
    entry 1 (w under ``"none"``).

    Parameters
    ----------
    adjacency : GraphLike
        The graph A, in any form that ``as_adjacency`` takes.
    density : array_like, optional
        ρ at each node. Without it w = 1, so ``"none"`` is A + I and ``"sym"`` is the GCN operator.
    normalization : {"sym", "rw", "col", "none"}
        They set (a, b) to (½, ½), (1, 0), (0, 1) and (0, 0). Only ``"none"`` depends on the scale
        of ρ.

    Returns
    -------
    scipy.sparse.csr_array
        T.

    Examples
    --------
    >>> path = [[0, 1, 0], [1, 0, 1], [0, 1, 0]]
    >>> 3 * shift_operator(path, [1 / 2, 1 / 4, 1], "none").toarray()
    array([[2., 4., 0.],
           [2., 4., 1.],
           [0., 4., 1.]])
    """
    edges, loops = _edges_and_loops(adjacency, density, normalization)
    return edges + sparse.diags_array(loops, format="csr")


def laplacian(
    adjacency: GraphLike,
    density: ArrayLike | None = None,
    normalization: Normalization = "sym",
    diagonal: Literal["row_sum", "identity"] = "row_sum",
) -> sparse.csr_array:
    """Build a graph's Laplacian, corrected for the sampling density if one is given.

    It is diag(T·1) − T (the K form) or I − T (the MK form), for T of ``shift_operator``. The sign
    is SciPy's: the K form is positive semidefinite and sends constants to 0.

    Parameters
    ----------
    adjacency : GraphLike
        The graph, in any form that ``as_adjacency`` takes.
    density : array_like, optional
        ρ at each node.
    normalization : {"sym", "rw", "col", "none"}
        Picks T, as in ``shift_operator``.
    diagonal : {"row_sum", "identity"}
        The K form or the MK form.

    Returns
    -------
    scipy.sparse.csr_array
        The Laplacian.

    Examples
    --------
    >>> laplacian([[0, 1, 0], [1, 0, 1], [0, 1, 0]], normalization="none").toarray()
    array([[ 1., -1.,  0.],
           [-1.,  2., -1.],
           [ 0., -1.,  1.]])
    """
    if diagonal not in ("row_sum", "identity"):
        raise InputError(f"unknown diagonal {diagonal!r}; choose from row_sum, identity")
    edges, loops = _edges_and_loops(adjacency, density, normalization)
    return diagonal_minus(edges, None if diagonal == "row_sum" else 1 - loops)


def _edges_and_loops(
    adjacency: GraphLike, density: ArrayLike | None, normalization: Normalization
) -> tuple[sparse.csr_array, Array]:
    """T in two parts: on the graph's own entries, and on the loops that are added."""
    a, b = exponents(normalization)
    graph = as_adjacency(adjacency)
    weights = quadrature_weights(density, graph.shape[0])
    added = graph.diagonal() == 0
    if density is None and normalization == "none":
        return graph, added * weights
    volumes = graph @ weights + added * weights
    left = volumes**-a
    right = weights * volumes**-b
    return scaled(graph, left, right), added * left * right


def diagonal_minus(matrix: sparse.csr_array, diagonal: ArrayLike | None = None) -> sparse.csr_array:
    """diag(``diagonal``) − ``matrix``; the diagonal defaults to the row sums."""
    n = matrix.shape[0]
    values = matrix @ np.ones(n) if diagonal is None else np.full(n, diagonal, dtype=float)
    return sparse.diags_array(values, format="csr") - matrix


def scaled(matrix: sparse.csr_array, left: Array, right: Array) -> sparse.csr_array:
    """diag(left) · matrix · diag(right)."""
    values = np.repeat(left, np.diff(matrix.indptr))
    for entries in entry_slices(matrix):
        values[entries] *= right.take(matrix.indices[entries])
    values *= matrix.data
    return with_values(matrix, values)


def quadrature_weights(density: ArrayLike | None, n: int) -> Array:
    """w = 1/(Nρ), the volume that each node stands for; 1 without a density."""
    return np.ones(n) if density is None else 1 / (n * node_values(density, n, "density"))


def node_values(values: ArrayLike, n: int, name: str, *, zero: bool = False) -> Array:
    """One finite, positive float a node; ``zero`` also admits 0."""
    array = np.asarray(values, dtype=float)
    if array.shape != (n,):
        raise InputError(f"{name} has shape {array.shape}; give one value for each of {n} nodes")
    large_enough = array >= 0 if zero else array > 0
    bad = np.flatnonzero(~(large_enough & np.isfinite(array)))
    if bad.size:
        least = "0 or more" if zero else "above 0"
        raise InputError(f"{name} is {array[bad[0]]} at node {bad[0]}; it must be finite, {least}")
    return array
