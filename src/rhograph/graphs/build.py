"""Exact sparse graphs on points."""

from itertools import chain

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.spatial import cKDTree

from rhograph._cores import cores
from rhograph._sizes import LIMITS, check_size
from rhograph._slices import slices
from rhograph._types import Array, PointsLike
from rhograph.errors import InputError
from rhograph.graphs.adjacency import from_arcs, row_indices, unweighted, with_values
from rhograph.graphs.knn_blocks import nearby_pairs
from rhograph.graphs.radius_cells import cell_graph
from rhograph.graphs.radius_line import sweep_graph
from rhograph.spaces.base import Euclidean, check_positive

ROUNDING = 8 * np.finfo(float).eps
TREE_DIMENSIONS = 10
GRID_POINTS = 1000  # below this a tree is quicker than a grid of cells
CHUNK = 2**15  # balls per query; SciPy answers with Python lists, which are large


def radius_graph(
    points: PointsLike, radius: ArrayLike, space: Euclidean | None = None
) -> sparse.csr_array:
    """Join the points that lie within some distance of each other.

    Parameters
    ----------
    points : array_like
        One point a row; a 1-D array is points on a line.
    radius : float or array_like
        The largest distance that is joined, up to rounding. With one radius a point, two points are
        joined within the larger of their radii, which makes hubs.
    space : Space, optional
        Measures the distances, which are Euclidean by default.

    Returns
    -------
    scipy.sparse.csr_array
        The adjacency matrix: symmetric, 0/1, without self-loops.

    Examples
    --------
    >>> radius_graph([0.0, 0.1, 0.3], 0.2).toarray()
    array([[0., 1., 0.],
           [1., 0., 1.],
           [0., 1., 0.]])
    """
    space = space or Euclidean()
    points = space.validate(points)
    radii = np.asarray(radius, dtype=float)
    n = len(points)
    if radii.shape not in ((), (n,)) or not np.all(radii >= 0):
        raise InputError("radius must be one number, or one for each point, and 0 or more")
    if n < 2:
        return sparse.csr_array((n, n))
    centres, reach = _balls(space, points, radii)
    same_balls = radii.ndim == 0 and space.concentric
    if same_balls and centres.shape[1] == 1 and reach < (space.period or np.inf) * 0.499:
        return sweep_graph(centres[:, 0], float(reach), space.period)
    if same_balls and centres.shape[1] in (2, 3) and n >= GRID_POINTS:
        graph = cell_graph(centres, float(reach), space.period)
        if graph is not None:
            return graph

    tree = _tree(space, points)
    reach = np.broadcast_to(reach, n)
    if n * n / 2 > LIMITS["edges"]:
        probes = tree.indices[:: n // 200]
        counts = tree.query_ball_point(centres[probes], reach[probes], return_length=True)
        check_size(
            counts.mean() * n / 2, "edges", "this radius gives about", "choose a smaller one"
        )
    if same_balls:
        source, target = tree.query_pairs(reach[0], output_type="ndarray").T
    else:
        source, target = _arcs_within(tree, centres, reach)
    return from_arcs(source, target, n, mirror=True)


def knn_graph(
    points: PointsLike, n_neighbors: int, space: Euclidean | None = None
) -> sparse.csr_array:
    """Draw an arc from each point to its nearest neighbours.

    Parameters
    ----------
    points : array_like
        One point a row; a 1-D array is points on a line.
    n_neighbors : int
        How many others. Every row has exactly so many entries, also where points coincide or
        distances tie.
    space : Space, optional
        Measures the distances, which are Euclidean by default.

    Returns
    -------
    scipy.sparse.csr_array
        The adjacency matrix: directed, 0/1, without self-loops.

    Examples
    --------
    >>> knn_graph([0, 1, 3], 1).toarray()
    array([[0., 1., 0.],
           [1., 0., 0.],
           [0., 1., 0.]])
    """
    space = space or Euclidean()
    points = space.validate(points)
    n = len(points)
    k = n_neighbors
    if not (isinstance(k, int | np.integer) and 0 < k < n):
        raise InputError(f"n_neighbors is {k}; with {n} points give a whole number in 1..{n - 1}")
    check_size(n * int(k), "edges", "this many neighbours give", "ask for fewer")
    if type(space) is Euclidean and points.shape[1] > TREE_DIMENSIONS:
        blocks = nearby_pairs(points, k)
        nearest = np.vstack([_closest(space, points, *arcs, k) for arcs in blocks])
    else:
        nearest = _nearest_by_tree(space, points, k)
    return unweighted(np.sort(nearest).ravel(), k * np.arange(n + 1))


def gaussian_graph(
    points: PointsLike, bandwidth: float, space: Euclidean | None = None, cutoff: float = 4.0
) -> sparse.csr_array:
    """Join nearby points with weights that fall off as a Gaussian of their distance.

    At distance d the weight is exp(−d² / 2·bandwidth²).

    Parameters
    ----------
    points : array_like
        One point a row; a 1-D array is points on a line.
    bandwidth : float
        The Gaussian's standard deviation.
    space : Space, optional
        Measures the distances, which are Euclidean by default.
    cutoff : float
        The largest distance that is joined, in bandwidths.

    Returns
    -------
    scipy.sparse.csr_array
        The adjacency matrix: symmetric, without self-loops.

    Examples
    --------
    >>> gaussian_graph([0, 1, 9], bandwidth=1).toarray().round(2)  # exp(−1/2)
    array([[0.  , 0.61, 0.  ],
           [0.61, 0.  , 0.  ],
           [0.  , 0.  , 0.  ]])
    """
    check_positive(bandwidth=bandwidth, cutoff=cutoff)
    graph = radius_graph(points, cutoff * bandwidth, space)
    exponents = -((edge_lengths(graph, points, space) / bandwidth) ** 2) / 2
    return with_values(graph, np.exp(exponents))


def edge_lengths(
    graph: sparse.csr_array, points: PointsLike, space: Euclidean | None = None
) -> Array:
    """The distance that each stored entry of ``graph`` spans."""
    space = space or Euclidean()
    points = space.validate(points)
    return space.distance(points.take(row_indices(graph), 0), points.take(graph.indices, 0))


def _nearest_by_tree(space: Euclidean, points: Array, k: int) -> Array:
    n = len(points)
    tree = _tree(space, points)
    found = np.empty((n, k + 1), dtype=np.int32)
    queries = tree.data[tree.indices]  # near ones in a row, which share the cache
    found[tree.indices] = tree.query(queries, k + 1, workers=cores())[1]
    own = found == np.arange(n)[:, None]
    own[:, -1] |= ~own.any(axis=1)  # its twins can crowd a point out of its own list
    nearest = found[~own].reshape(n, k)
    if space.concentric:
        return nearest
    # These k are only the nearest in the embedding, but they bound the k-th distance.
    bound = space.distance(points[:, None], points[nearest]).max(axis=1) * (1 + 1e-9)
    centres, reach = _balls(space, points, bound)
    source, target = _arcs_within(tree, centres, reach)
    return _closest(space, points, source, target, k)


def _closest(space: Euclidean, points: Array, source: Array, target: Array, k: int) -> Array:
    """The targets of each source's ``k`` shortest arcs, one row a source."""
    parts = slices(len(source), CHUNK)
    lengths = np.concatenate([space.distance(points[source[i]], points[target[i]]) for i in parts])
    order = np.lexsort((lengths, source))
    starts = np.flatnonzero(np.diff(source[order], prepend=-1))
    return target[order[starts[:, None] + np.arange(k)]]


def _tree(space: Euclidean, points: Array) -> cKDTree:
    return cKDTree(space.embed(points), boxsize=space.period, balanced_tree=False)


def _balls(space: Euclidean, points: Array, radii: Array) -> tuple[Array, Array]:
    centres, reach = space.embed_balls(points, radii)
    return centres, reach + ROUNDING * (reach + max(centres.max(), -centres.min()))


def _arcs_within(tree: cKDTree, centres: Array, reach: Array) -> tuple[Array, Array]:
    """The arcs from each point to the others in its ball."""
    sources = []
    targets = []
    for start in range(0, tree.n, CHUNK):
        nodes = tree.indices[start : start + CHUNK].astype(np.int32)
        lists = tree.query_ball_point(
            centres[nodes], reach[nodes], return_sorted=False, workers=cores()
        )
        source = np.repeat(nodes, [len(found) for found in lists])
        target = np.fromiter(chain.from_iterable(lists), np.int32, len(source))
        sources.append(source[source != target])
        targets.append(target[source != target])
    return np.concatenate(sources), np.concatenate(targets)
