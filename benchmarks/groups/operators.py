"""Operators, filters, bounds and estimates on graphs in a disk, at mean degree 20. One thread."""

from functools import partial

import numpy as np
import pygsp
import torch
from harness import Case, same_matrix
from scipy import sparse
from sknetwork.linalg import normalize
from torch_geometric.nn.conv.gcn_conv import gcn_norm

import rhograph as rg


def same_as_pyg(ours, theirs):
    edges, weights = theirs
    return same_matrix(ours, sparse.coo_array((weights.numpy(), edges.numpy())))


def on_graph(n):
    drawn = rg.sample_graph(rg.random_density(rg.Disk(), "waves", 6), n, 20, seed=6)
    size = f"{n:,} nodes"
    graph, rho = drawn.adjacency, drawn.density
    old_style, edges = sparse.csr_matrix(graph), torch.tensor(np.array(graph.nonzero())).long()
    peers = {"PyG": partial(gcn_norm, edges, num_nodes=n)}
    yield Case("shift_operator", size, partial(rg.shift_operator, graph), peers, same_as_pyg)
    peers = {
        "SciPy": lambda: sparse.csgraph.laplacian(graph).tocsr(),
        "PyGSP": lambda: pygsp.graphs.Graph(old_style).L,
    }
    yield Case(
        "laplacian", size, partial(rg.laplacian, graph, normalization="none"), peers, same_matrix
    )
    directed = rg.knn_graph(drawn.points, 20)
    peers = {"scikit-network": partial(normalize, sparse.csr_matrix(directed))}
    yield Case(
        "transition_matrix", size, partial(rg.transition_matrix, directed), peers, same_matrix
    )

    plain, u = rg.laplacian(graph, normalization="none"), np.random.default_rng(0).normal(size=n)
    held = pygsp.graphs.Graph(old_style)
    held.estimate_lmax("bounds")
    peers = {"PyGSP": partial(pygsp.filters.Heat(held, 5).filter, u, order=30)}
    ours = partial(rg.chebyshev_filter, plain, lambda x: np.exp(-5 * x / held.lmax), u, held.lmax)
    yield Case("chebyshev_filter", size, ours, peers, np.allclose)

    changed = rg.laplacian(rg.perturb(graph, "edge", 0.01, 0), normalization="none")
    h = [1, -1, 0.5, 0.1]
    without_peer = {
        "parametrized_operator": partial(
            rg.parametrized_operator, graph, (1, 1, 1), (1, -0.5, -0.5)
        ),
        "generalized_weights": partial(rg.generalized_weights, directed, rho),
        "generalized_laplacian": partial(rg.generalized_laplacian, directed, rho),
        "kernel_laplacian": partial(
            rg.kernel_laplacian, drawn.points, lambda x, y: 1, drawn.radius
        ),
        "knn_laplacian": partial(rg.knn_laplacian, directed, rho, 2),
        "knn_shift_operator": partial(rg.knn_shift_operator, directed, rho, 2),
        "relative_weights": partial(
            rg.relative_weights, rg.gaussian_graph(drawn.points, float(drawn.radius) / 4)
        ),
        "polynomial_filter": partial(rg.polynomial_filter, plain, h, u),
        "perturb": partial(rg.perturb, graph, "edge", 0.01, 0),
        "operator_bound": partial(rg.operator_bound, plain, changed, h),
        "node_bounds": partial(rg.node_bounds, plain, changed, h, u),
        "estimate_density, degree": partial(rg.estimate_density, graph, "degree"),
        "estimate_density, learned": partial(rg.estimate_density, graph, "learned"),
        "density_error": partial(rg.density_error, rho**2, rho),
        "volume_weights, radius graph": partial(rg.volume_weights, graph),
        "volume_weights, arcs": partial(rg.volume_weights, directed),
        "density_weights": partial(rg.density_weights, rho),
        "effective_sample_size": partial(rg.effective_sample_size, 1 / rho),
        "subsample": partial(rg.subsample, rho, n // 10, 0),
        "subsample, with the graph": partial(rg.subsample, rho, n // 10, 0, graph=graph),
    }
    yield from (Case(task, size, work) for task, work in without_peer.items())


def points_to_operator(points, radius):
    graph = rg.radius_graph(points, radius)
    return rg.shift_operator(graph, rg.estimate_density(graph))


def all_steps(n):
    """Its rows show how the time grows with the nodes, which are in no order."""
    density = rg.random_density(rg.Disk(), "waves", 6)
    points = np.random.default_rng(6).permutation(density.sample(n, 6))
    radius = np.sqrt(20 / (np.pi * n * density.pdf(points).mean()))
    work = partial(points_to_operator, points, radius)
    return Case("graph, learned density and operator", f"{n:,} nodes", work)


def cases(scratch):
    yield from map(all_steps, (2000, 100_000, 1_000_000))
    for n in 2000, 100_000:
        yield from on_graph(n)
    limit = rg.limit_operator("rw", rg.VonMises(1).pdf)
    yield Case("circle_eigenpairs", "10 pairs", partial(rg.circle_eigenpairs, limit, 10))
    yield Case(
        "simulate_diffusion",
        "10,000 walkers",
        partial(rg.simulate_diffusion, limit, np.zeros(10_000), 1),
    )
