"""The lowest eigenpairs of a Laplacian."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg, sparse
from scipy.sparse.csgraph import connected_components, reverse_cuthill_mckee

from rhograph._types import Array, MatrixLike, Seed
from rhograph.errors import InputError
from rhograph.graphs.adjacency import with_values
from rhograph.spectral.solvers import lowest
from rhograph.spectral.symmetry import as_operator, symmetrized

SOLVERS = ("auto", "shift-invert", "lanczos")
DENSE_UP_TO = 300  # nodes in a component
BATCHED_UP_TO = 32  # nodes in each of the components that are solved together
RESIDUAL = 1e-8  # of the operator's norm


class Block(NamedTuple):
    """The lowest eigenpairs of ``count`` components of one size."""

    nodes: Array  # (count, size)
    values: Array  # (count, k)
    vectors: Array  # (count, size, k)


def smallest_eigenpairs(
    laplacian: MatrixLike,
    k: int,
    weights: ArrayLike | None = None,
    *,
    solver: Literal["auto", "shift-invert", "lanczos"] = "auto",
    seed: Seed = 0,
) -> tuple[Array, Array]:
    """Find the lowest eigenvalues of a Laplacian, and their eigenvectors.

    Components are solved apart, so a vector is zero outside one of them; among equal eigenvalues
    larger components come first. Every residual is checked.

    Parameters
    ----------
    laplacian : matrix
        Sparse or dense; a graph object is refused. It must be self-adjoint for some node weights,
        as all of rhograph's operators are on undirected graphs.
    k : int
        How many pairs.
    weights : array_like, optional
        Those node weights. By default they are read off the matrix, with mean 1 on each component.
    solver : {"auto", "shift-invert", "lanczos"}
        For large components; small ones are solved densely. ``"auto"`` takes shift-invert if the
        bandwidth promises small factors, and else Lanczos. On a mesh-like Laplacian with millions
        of edges it takes multigrid in place of the factors, which would fill the memory.
    seed : int or Generator, optional
        Seeds the solver's start vectors.

    Returns
    -------
    values : ndarray
        The ``k`` eigenvalues, ascending and with multiplicity.
    vectors : ndarray
        One column each, orthonormal for the weights, with its largest entry positive.

    Examples
    --------
    >>> path = [[1, -1, 0], [-1, 2, -1], [0, -1, 1]]
    >>> values, vectors = smallest_eigenpairs(path, 3)
    >>> values.round(9)
    array([0., 1., 3.])
    """
    operator = as_operator(laplacian)
    n = operator.shape[0]
    if not (isinstance(k, int | np.integer) and 0 < k <= n):
        raise InputError(f"k is {k}; with {n} nodes give a whole number in 1..{n}")
    if solver not in SOLVERS:
        raise InputError(f"unknown solver {solver!r}; choose from {', '.join(SOLVERS)}")
    matrix, weights = symmetrized(operator, weights)
    norm = _absolute_sums(matrix).max() or 1.0
    matrix.data /= norm
    # Gershgorin's bound for each row; the operator's own rows make it exact for a K-Laplacian.
    floors = (2 * operator.diagonal().clip(min=0) - _absolute_sums(operator)) / norm
    order, sizes = _ordering(matrix)
    rank = np.empty(n, dtype=sparse.get_index_dtype(maxval=max(n, matrix.nnz)))
    rank[order] = np.arange(n)
    matrix = matrix[order]
    starts = matrix.indptr.astype(rank.dtype)
    matrix = sparse.csr_array((matrix.data, rank[matrix.indices], starts), (n, n))
    matrix.sort_indices()
    roots = np.sqrt(weights)
    rng = np.random.default_rng(seed)
    blocks = list(_by_component(matrix, sizes, k, floors[order], roots[order], solver, rng))
    values, vectors = _gather(blocks, n, k)

    residual = np.linalg.norm(matrix @ vectors - vectors * values, axis=0).max()
    if not residual < RESIDUAL:
        raise np.linalg.LinAlgError(f"the residual is {residual:.1e}; try the other solver")
    vectors = vectors[rank]
    vectors /= roots[:, None]
    largest_rows = np.abs(vectors).argmax(axis=0)
    vectors *= np.sign(vectors[largest_rows, np.arange(k)])
    return values * norm, vectors


def _absolute_sums(matrix: sparse.csr_array) -> Array:
    return with_values(matrix, np.abs(matrix.data)) @ np.ones(matrix.shape[0])


def _ordering(matrix: sparse.csr_array) -> tuple[Array, Array]:
    """The nodes by component, the largest first, and the size of the component at each place.

    In a large component neighbours come close, which suits the memory and the factorisation.
    """
    component = connected_components(matrix, connection="strong")[1]
    sizes = np.bincount(component)[component]
    order = np.arange(len(sizes))
    if sizes.max() > DENSE_UP_TO:
        order = reverse_cuthill_mckee(matrix, symmetric_mode=True)
    order = order[np.lexsort((component[order], -sizes[order]))]
    return order, sizes[order]


def _diagonal_block(matrix: sparse.csr_array, start: int, stop: int) -> sparse.csr_array:
    """The rows and columns of whole components. The first block shares the matrix's memory."""
    if stop - start == matrix.shape[0]:
        return matrix
    starts = matrix.indptr[start : stop + 1]
    entries = slice(starts[0], starts[-1])
    columns = matrix.indices[entries] - int(start) if start else matrix.indices[entries]
    size = stop - start
    return sparse.csr_array((matrix.data[entries], columns, starts - starts[0]), (size, size))


def _by_component(
    matrix: sparse.csr_array,
    sizes: Array,
    k: int,
    floors: Array,
    roots: Array,
    solver: str,
    rng: np.random.Generator,
) -> Iterator[Block]:
    """The lowest pairs of every component of a matrix in the order of ``_ordering``."""
    start = 0
    while start < len(sizes):
        size = sizes[start]
        stop = start + int(np.count_nonzero(sizes == size) if size <= BATCHED_UP_TO else size)
        nodes = np.arange(start, stop).reshape(-1, size)
        wanted = min(k, size)
        block = _diagonal_block(matrix, start, stop)
        if size <= BATCHED_UP_TO:
            entries = block.tocoo()
            stack = np.zeros((stop - start, size))
            stack[entries.row, entries.col % size] = entries.data
            values, vectors = np.linalg.eigh(stack.reshape(-1, size, size))
            yield Block(nodes, values[:, :wanted], vectors[:, :, :wanted])
        else:
            if size <= max(DENSE_UP_TO, 6 * k):
                values, vectors = linalg.eigh(block.toarray(), subset_by_index=(0, wanted - 1))
            else:
                floor = floors[start:stop].min()
                values, vectors = lowest(block, k, floor, roots[start:stop], solver, rng)
            yield Block(nodes, values[None], vectors[None])
        start = stop


def _gather(blocks: list[Block], n: int, k: int) -> tuple[Array, Array]:
    values = np.concatenate([block.values.ravel() for block in blocks])
    values[np.abs(values) < 1e-14] = 0  # so that rounding does not order the zeros
    chosen = np.argsort(values, kind="stable")[:k]
    starts = np.cumsum([0, *(block.values.size for block in blocks)])
    vectors = np.zeros((n, k), order="F")
    for column, index in enumerate(chosen):
        which = np.searchsorted(starts, index, "right") - 1
        nodes, found, basis = blocks[which]
        member, rank = divmod(index - starts[which], found.shape[1])
        vectors[nodes[member], column] = basis[member, :, rank]
    return values[chosen], vectors
