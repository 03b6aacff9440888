"""Other first maps of a bare radius graph in a plane, sewn from small overlapping charts.

Long paths bend around empty regions, so one map of them all twists a graph at its necks. Within a
chart the paths are nearly straight. Places are complex numbers here: a turn is a product, and a
mirror image a conjugate.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.linalg import eigh
from scipy.sparse.csgraph import dijkstra, laplacian
from scipy.spatial.distance import cdist

from rhograph._cores import in_threads
from rhograph._types import Array
from rhograph.estimation.maps.start import STRESS_STEPS, classical_scaling
from rhograph.graphs.adjacency import row_indices, with_values

REACHES = (3, 4, 5)  # hops from a chart's centre to its rim; each gives one map
MOST_NODES = 5000
MOST_ARCS = 300_000
MOST_PAIRS = 20_000_000  # within the charts of one map
OVERLAP_LOST = 0.61  # the share of a disk that another misses whose centre is on its rim
TWIN_LENGTH = 0.2  # in radii: the edge between two nodes with the same neighbours


def stitched_maps(arcs: sparse.csr_array) -> Iterator[Array]:
    """Maps of a connected radius graph, in radii, from ever larger charts; none if it is large."""
    n = arcs.shape[0]
    if n > MOST_NODES or arcs.nnz > MOST_ARCS:
        return
    disks = arcs + sparse.eye_array(n, format="csr")
    areas = 1 / disks.sum(axis=1)  # so that a dense clump counts no more than its extent
    lengths = _overlap_lengths(arcs, disks)
    hops = dijkstra(arcs, unweighted=True, indices=_centres(disks), limit=max(REACHES))

    def chart_of(inside: Array) -> Array:
        return _chart(lengths[inside][:, inside], areas[inside])

    for reach in REACHES:
        members = hops <= reach
        sizes = members.sum(axis=1)
        if sizes.min() == n or sizes @ sizes > MOST_PAIRS:
            return
        charts = np.zeros(members.shape, dtype=complex)
        charts[members] = np.concatenate(in_threads(chart_of, list(members)))
        charts = _same_way_up(charts, members, areas)
        charts = _turned_alike(charts, members, areas)
        places = _joined(charts, members)
        yield np.column_stack([places.real, places.imag])


def _overlap_lengths(arcs: sparse.csr_array, disks: sparse.csr_array) -> sparse.csr_array:
    """Each edge's length in radii: the fewer neighbours its ends share, the longer."""
    tails = row_indices(arcs)
    sizes = disks.sum(axis=1)
    shared = (disks @ disks)[tails, arcs.indices]
    lost = 1 - 2 * shared / (sizes[tails] + sizes[arcs.indices])
    return with_values(arcs, np.interp(lost, [0, OVERLAP_LOST], [TWIN_LENGTH, 1]))


def _centres(disks: sparse.csr_array) -> list[int]:
    """Nodes whose disks cover the graph, the fullest first."""
    covered = np.zeros(disks.shape[0], dtype=bool)
    centres = []
    for node in np.argsort(-disks.sum(axis=1), kind="stable"):
        if not covered[node]:
            centres.append(int(node))
            covered[disks.indices[disks.indptr[node] : disks.indptr[node + 1]]] = True
    return centres


def _chart(lengths: sparse.csr_array, areas: Array) -> Array:
    """Places of least stress against all path lengths, by majorisation."""
    paths = dijkstra(lengths)
    places = classical_scaling(np.arange(len(paths)), paths, 2)
    forces = np.outer(areas, areas)
    np.fill_diagonal(forces, 0)
    weights = np.divide(forces, paths, out=np.zeros_like(paths), where=paths > 0)
    inverse = np.linalg.inv(laplacian(weights) + 1 / len(paths))
    for _ in range(STRESS_STEPS):
        push = forces / (cdist(places, places) + 1e-9)
        places = inverse @ (push.sum(axis=1)[:, None] * places - push @ places)
    return places[:, 0] + 1j * places[:, 1]


def _agreement(first: Array, second: Array, members: Array, areas: Array) -> Array:
    """The covariance of each two charts over their common nodes. Its angle is their turn."""
    weights = members * areas
    common = np.maximum(weights @ members.T, 1e-12)
    products = (first * areas) @ second.conj().T
    covariance = products - (first @ weights.T) * (weights @ second.conj().T) / common
    np.fill_diagonal(covariance, 0)
    return covariance


def _same_way_up(charts: Array, members: Array, areas: Array) -> Array:
    """Mirror some charts, by merging groups of them, the surest pair first."""
    direct = np.abs(_agreement(charts, charts, members, areas))
    votes = direct - np.abs(_agreement(charts, charts.conj(), members, areas))
    group = np.arange(len(charts))
    signs = np.ones(len(charts))
    while votes.any():
        kept, merged = np.unravel_index(np.abs(votes).argmax(), votes.shape)
        sign = np.sign(votes[kept, merged])
        signs[group == merged] *= sign
        group[group == merged] = kept
        votes[kept] += sign * votes[merged]
        votes[kept, kept] = 0
        votes[:, kept] = votes[kept]
        votes[merged] = 0
        votes[:, merged] = 0
    return np.where(signs[:, None] < 0, charts.conj(), charts)


def _turned_alike(charts: Array, members: Array, areas: Array) -> Array:
    """Turn each chart by its angle in the lowest mode of the connection Laplacian."""
    agreement = _agreement(charts, charts, members, areas)
    totals = np.diag(np.abs(agreement).sum(axis=1) + 1e-9)
    mode = eigh(totals - agreement, totals, subset_by_index=[0, 0])[1]
    return charts * np.exp(-1j * np.angle(mode))


def _joined(charts: Array, members: Array) -> Array:
    """Shift the charts to agree in least squares, and give each node its mean place."""
    counts = members.sum(axis=0)
    means = charts.sum(axis=0) / counts
    system = laplacian((members / counts) @ members.T) + 1  # the constant fixes the centre
    shifts = np.linalg.solve(system, members @ means - charts.sum(axis=1))
    return means + shifts @ members / counts
