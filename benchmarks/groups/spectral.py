"""Eigenpairs and clusters. One thread on every side."""

from functools import partial

import networkx as nx
import numpy as np
import pygsp
from harness import Case
from scipy import sparse
from scipy.linalg import subspace_angles
from scipy.sparse.linalg import eigsh
from sklearn.cluster import SpectralClustering
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

import rhograph as rg
from rhograph.operators.shift import diagonal_minus


def modes(graph):
    """The vectors of the walk's Laplacian."""
    return rg.smallest_eigenpairs(diagonal_minus(rg.transition_matrix(graph), 1), 10)[1]


def normalized(graph):
    scale = sparse.diags_array(1 / np.sqrt(np.asarray(graph.sum(axis=1)).ravel()))
    return scale, scale @ graph @ scale


def plain_lanczos(graph):
    """The same vectors from the top of D^-1/2 A D^-1/2, at the tolerance that rhograph uses."""
    scale, matrix = normalized(graph)
    return scale @ eigsh(matrix, 10, which="LA", tol=1e-9, rng=0)[1]


def plain_shift_invert(graph):
    scale, matrix = normalized(graph)
    return scale @ eigsh(matrix, 10, sigma=1 + 1e-7, tol=1e-9, rng=0)[1]


def same_span(ours, theirs):
    return subspace_angles(ours, theirs).max() < 1e-6


def largest_component(graph):
    component = sparse.csgraph.connected_components(graph)[1]
    kept = component == np.bincount(component).argmax()
    graph = sparse.csr_matrix(graph[kept][:, kept], dtype=float)
    return sparse.csr_matrix(
        (graph.data, graph.indices.astype(np.int32), graph.indptr.astype(np.int32))
    )


def embedding_case(name, graph, peers):
    graph = largest_component(graph)
    order = np.random.default_rng(7).permutation(graph.shape[0])
    graph = graph[order][:, order].sorted_indices()
    return Case(
        "smallest_eigenpairs, k = 10",
        f"{name}, {graph.shape[0]:,} nodes",
        partial(modes, graph),
        {peer: partial(solve, graph) for peer, solve in peers.items()},
        same_span,
    )


def drawn_graph(space, n, degree):
    return rg.sample_graph(rg.random_density(space, "waves", 7), n, degree, seed=7).adjacency


def cases(scratch):
    # On a large mesh Lanczos takes minutes, and on a network shift-invert does.
    lanczos = {"SciPy eigsh": plain_lanczos}
    inverting = {"SciPy eigsh, shift-invert": plain_shift_invert}
    small = sparse.csr_matrix(drawn_graph(rg.Disk(), 2000, 15))
    yield embedding_case("disk", small, lanczos | inverting)
    yield embedding_case("disk", drawn_graph(rg.Disk(), 100_000, 15), inverting)
    yield embedding_case("circle", drawn_graph(rg.Circle(), 100_000, 60), inverting)
    for n in 500, 5000, 30_000:
        yield embedding_case(
            "scale-free", rg.as_adjacency(nx.barabasi_albert_graph(n, 4, 7)), lanczos
        )
    communities = rg.as_adjacency(nx.planted_partition_graph(10, 400, 0.05, 0.001, 7))
    yield embedding_case("ten communities", communities, lanczos)

    def with_pygsp():
        held = pygsp.graphs.Graph(small)
        held.compute_fourier_basis()
        return held.e

    def ours():
        return rg.fourier_basis(rg.laplacian(small, normalization="none")).frequencies

    yield Case("fourier_basis", "2,000 nodes", ours, {"PyGSP": with_pygsp}, np.allclose)

    for n in 1000, 30_000:
        points = make_blobs(n, centers=[(0, 0), (5, 0), (0, 5), (5, 5)], random_state=7)[0]
        peer = SpectralClustering(4, affinity="nearest_neighbors", random_state=0)
        for method in "classical", "generalized":
            model = rg.GeneralizedSpectralClustering(4, 0, n_neighbors=10, method=method)
            yield Case(
                f"clustering, {method}",
                f"{n:,} points",
                partial(model.fit_predict, points),
                {"scikit-learn": partial(peer.fit_predict, points)},
                lambda a, b: adjusted_rand_score(a, b) > 0.9,
            )
