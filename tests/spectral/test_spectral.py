from unittest.mock import Mock

import networkx as nx
import numpy as np
import pytest
from scipy import linalg, sparse
from scipy.spatial.distance import cdist
from small_graphs import cycle, path, random_graph, star

import rhograph as rg

solvers = pytest.mark.parametrize("solver", ["shift-invert", "lanczos"])


def check(operator, k, **options):
    values, vectors = rg.smallest_eigenpairs(operator, k, **options)
    expected = np.sort(np.linalg.eigvals(operator.toarray()).real)[:k]
    np.testing.assert_allclose(values, expected, atol=1e-9)
    np.testing.assert_allclose(operator @ vectors, vectors * values, atol=1e-7)
    assert np.linalg.matrix_rank(vectors) == k
    return vectors


@solvers
@pytest.mark.parametrize("diagonal", ["row_sum", "identity"])
@pytest.mark.parametrize("normalization", ["none", "rw", "sym", "col"])
def test_every_operator_against_a_dense_solver(normalization, diagonal, solver):
    sample = rg.sample_graph(rg.random_density(rg.Disk(), "bumps", 1), 380, 9, seed=1)
    for density in None, sample.density:
        check(rg.laplacian(sample.adjacency, density, normalization, diagonal), 12, solver=solver)


def test_a_directed_graph_with_and_without_its_weights(rng):
    graph, measure = rg.knn_graph(rng.random((400, 2)), 5), rng.uniform(0.1, 2, 400)
    operator = rg.generalized_laplacian(graph, measure)
    weights = rg.generalized_weights(graph, measure).sum(axis=1)
    vectors = check(operator, 6, weights=weights)
    np.testing.assert_allclose(vectors.T * weights @ vectors, np.eye(6), atol=1e-10)
    check(operator, 6)
    for wrong in (operator, 3, np.ones(400)), (rg.laplacian(graph), 3):
        with pytest.raises(rg.InputError, match="not self-adjoint"):
            rg.smallest_eigenpairs(*wrong)


@solvers
@pytest.mark.parametrize(
    "graph",
    [
        cycle(400),
        star(400),
        nx.grid_2d_graph(20, 20, periodic=True),
        nx.hypercube_graph(9),
        nx.complete_graph(320),
    ],
    ids=["cycle", "star", "torus", "hypercube", "complete"],
)
def test_no_copy_of_a_repeated_eigenvalue_is_dropped(graph, solver):
    check(rg.laplacian(graph, normalization="none"), 14, solver=solver)


def test_a_long_path():
    values = rg.smallest_eigenpairs(rg.laplacian(path(3000), normalization="none"), 3)[0]
    np.testing.assert_allclose(values, 2 - 2 * np.cos(np.arange(3) * np.pi / 3000), atol=1e-14)


@pytest.mark.parametrize("k", [1, 4, 9, 30, 412])
def test_components_of_all_sizes(k, rng):
    graph = sparse.block_diag(
        [path(3), cycle(350), [[0]], path(50), path(3), star(5)], format="csr"
    )
    order = rng.permutation(412)
    vectors = check(rg.laplacian(graph[order][:, order], rng.uniform(1, 3, 412)), k)
    assert np.count_nonzero(vectors[:, 0]) == 350


def test_the_same_call_gives_the_same_vectors():
    one, other = (rg.smallest_eigenpairs(rg.laplacian(cycle(500)), 5)[1] for _ in range(2))
    assert np.array_equal(one, other)


def test_filters_against_dense_matrix_functions(rng):
    operator, u = rg.laplacian(random_graph(40), rng.uniform(1, 3, 40)), rng.normal(size=(40, 2))
    dense = operator.toarray()
    expected = (np.eye(40) - 2 * dense + 0.5 * dense @ dense @ dense) @ u
    np.testing.assert_allclose(rg.polynomial_filter(operator, [1, -2, 0, 0.5], u), expected)
    heat = rg.chebyshev_filter(operator, lambda x: np.exp(-3 * x), u)
    np.testing.assert_allclose(heat, linalg.expm(-3 * dense) @ u, atol=1e-10)
    x = dense / 2 - np.eye(40)
    second = rg.chebyshev_filter(operator, [0, 0, 1], u, lambda_max=4)
    np.testing.assert_allclose(second, (2 * x @ x - np.eye(40)) @ u)


def test_the_fourier_transform(rng):
    operator, u = rg.laplacian(random_graph(40), rng.uniform(1, 3, 40)), rng.normal(size=40)
    basis = rg.fourier_basis(operator)
    np.testing.assert_allclose(basis.inverse(basis.transform(u)), u)
    np.testing.assert_allclose(
        basis.transform(operator @ u), basis.frequencies * basis.transform(u), atol=1e-12
    )
    ring = rg.fourier_basis(rg.laplacian(cycle(40))).transform(u)
    assert ring[1] ** 2 + ring[2] ** 2 == pytest.approx(2 * abs(np.fft.fft(u)[1]) ** 2 / 40)


@pytest.mark.parametrize("solver", ["auto", "shift-invert", "lanczos"])
@pytest.mark.parametrize(("n", "width"), [(400, 0.007), (1200, 0.004)])
def test_parts_joined_by_tiny_weights(n, width, solver, rng):
    points = rng.random((n, 2))
    graph = rg.knn_graph(points, 10).toarray() * np.exp(-((cdist(points, points) / width) ** 2))
    operator = rg.laplacian(np.maximum(graph, graph.T), normalization="none")
    values, vectors = rg.smallest_eigenpairs(operator, 5, solver=solver)
    np.testing.assert_allclose(values, np.linalg.eigvalsh(operator.toarray())[:5], atol=1e-9)
    np.testing.assert_allclose(operator @ vectors, 0, atol=1e-8)
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(5), atol=1e-10)


def test_a_bushy_tree_is_factorised(monkeypatch):
    factorised = Mock(wraps=sparse.linalg.splu)
    monkeypatch.setattr("rhograph.spectral.factors.splu", factorised)
    operator = rg.laplacian(nx.balanced_tree(10, 3), normalization="none")
    values = rg.smallest_eigenpairs(operator, 3)[0]
    np.testing.assert_allclose(values, np.linalg.eigvalsh(operator.toarray())[:3], atol=1e-12)
    factorised.assert_called_once()


TAKE_AN_OPERATOR = {
    "polynomial": lambda operator: rg.polynomial_filter(operator, [0, 1], [1, 1, 1]),
    "chebyshev": lambda operator: rg.chebyshev_filter(operator, [0, 1], [1, 1, 1]),
    "fourier": rg.fourier_basis,
    "eigenpairs": lambda operator: rg.smallest_eigenpairs(operator, 1),
    "operator_bound": lambda operator: rg.operator_bound(operator, np.eye(3), [0, 1]),
    "node_bounds": lambda operator: rg.node_bounds(np.eye(3), operator, [0, 1]),
}


@pytest.mark.parametrize("name", TAKE_AN_OPERATOR)
def test_what_is_no_operator_is_refused(name):
    from torch_geometric.utils import from_networkx

    for wrong, cause in [
        (nx.path_graph(3), "a graph, not an operator"),
        (from_networkx(nx.path_graph(3)), "a graph, not an operator"),
        (np.ones((3, 2)), "real square matrix"),
        (np.eye(3) * 1j, "real square matrix"),
        (np.full((3, 3), np.nan), "NaN or infinite"),
    ]:
        with pytest.raises(rg.InputError, match=cause):
            TAKE_AN_OPERATOR[name](wrong)


@pytest.mark.parametrize("name", ["chebyshev", "fourier"])
def test_a_complex_spectrum_is_refused(name):
    with pytest.raises(rg.InputError, match="not self-adjoint"):
        TAKE_AN_OPERATOR[name](np.eye(3) - np.roll(np.eye(3), 1, axis=1))


def test_a_response_is_not_extrapolated(rng):
    for operator, top in (rg.as_adjacency(cycle(20)), None), (rg.laplacian(cycle(20)), 0.5):
        with pytest.raises(rg.InputError, match="eigenvalues outside"):
            rg.chebyshev_filter(operator, lambda x: np.exp(-x), rng.normal(size=20), top)
