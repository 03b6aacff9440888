"""Who is near whom in a drawing, and how well that agrees with the edges."""

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from rhograph._cores import cores
from rhograph._types import Array
from rhograph.graphs.adjacency import from_arcs, unweighted


def nearest_in(places: Array, counts: Array) -> sparse.csr_array:
    """The 0/1 matrix of arcs from each place to its ``counts[i]`` nearest others."""
    n = len(places)
    counts = np.minimum(counts, n - 1)
    tree = KDTree(places)
    tails = [np.empty(0, dtype=int)]
    heads = [np.empty(0, dtype=int)]
    octave = np.frexp(counts)[1]  # nodes with like counts share a query
    for level in np.unique(octave[counts > 0]):
        nodes = np.flatnonzero(octave == level)
        found = tree.query(places[nodes], counts[nodes].max() + 1, workers=cores())[1]
        other = found != nodes[:, None]
        kept = other & (other.cumsum(axis=1) <= counts[nodes, None])
        tails.append(np.repeat(nodes, counts[nodes]))
        heads.append(found[kept])
    return from_arcs(np.concatenate(tails), np.concatenate(heads), n)


def explained_share(arcs: sparse.csr_array, places: Array) -> float:
    """The share of arcs that come back if each node is joined to as many nearest places."""
    if arcs.nnz == 0:
        return 0.0
    rebuilt = nearest_in(places, np.diff(arcs.indptr))
    return float(rebuilt.multiply(unweighted(arcs.indices, arcs.indptr)).sum() / arcs.nnz)
