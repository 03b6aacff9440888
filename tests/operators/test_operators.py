import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from small_graphs import path, random_graph, star

import rhograph as rg

RHO = [1 / 2, 1 / 4, 1]
R42, R35 = np.sqrt(42), np.sqrt(35)


def spectrum(matrix):
    return np.sort(np.linalg.eigvals(matrix.toarray()).real)


@pytest.mark.parametrize(
    ("normalization", "shift", "values"),
    [
        ("none", np.array([[2, 4, 0], [2, 4, 1], [0, 4, 1]]) / 3, [0, 4 / 3, 7 / 3]),
        ("rw", [[1 / 3, 2 / 3, 0], [2 / 7, 4 / 7, 1 / 7], [0, 0.8, 0.2]], [0, 0.745532, 1.149706]),
        (
            "sym",
            [[1 / 3, 4 / R42, 0], [2 / R42, 4 / 7, 1 / R35], [0, 4 / R35, 0.2]],
            [0, 0.653559, 1.117416],
        ),
    ],
)
def test_the_worked_path(normalization, shift, values):
    np.testing.assert_allclose(rg.shift_operator(path(3), RHO, normalization).toarray(), shift)
    np.testing.assert_allclose(
        spectrum(rg.laplacian(path(3), RHO, normalization)), values, atol=1e-6
    )


@pytest.mark.parametrize(
    ("normalization", "a", "b"), [("none", 0, 0), ("rw", 1, 0), ("sym", 0.5, 0.5), ("col", 0, 1)]
)
@pytest.mark.parametrize("directed", [False, True])
def test_the_formula_with_weights_loops_and_an_isolated_node(
    normalization, a, b, directed, rng, monkeypatch
):
    monkeypatch.setattr(
        "rhograph.graphs.adjacency.ENTRIES_AT_ONCE", 7
    )  # so there are several parts
    graph, rho = random_graph(30, directed=directed, weighted=True).tolil(), rng.uniform(0.1, 3, 30)
    graph[3, 3] = 2.5
    loops = graph.toarray() + np.diag(np.arange(30) != 3)
    m = loops @ (1 / (30 * rho))
    expected = np.diag(m**-a) @ loops @ np.diag(1 / (30 * rho)) @ np.diag(m**-b)
    np.testing.assert_allclose(rg.shift_operator(graph, rho, normalization).toarray(), expected)
    mk = rg.laplacian(graph, rho, normalization, "identity")
    np.testing.assert_allclose(mk.toarray(), np.eye(30) - expected, atol=1e-14)
    np.testing.assert_allclose(rg.laplacian(graph, rho, normalization) @ np.ones(30), 0, atol=1e-13)


def test_observed_operators_are_the_usual_ones():
    graph = random_graph(30, weighted=True)
    before = graph.copy()
    plain = rg.laplacian(graph, normalization="none").toarray()
    np.testing.assert_allclose(plain, sparse.csgraph.laplacian(graph).toarray(), atol=1e-14)
    normalized = nx.normalized_laplacian_matrix(nx.Graph(graph + sparse.eye_array(30))).toarray()
    np.testing.assert_allclose(
        rg.laplacian(graph, diagonal="identity").toarray(), normalized, atol=1e-14
    )
    assert (graph != before).nnz == 0


def test_examples_3_4_and_3_5():
    np.testing.assert_allclose(
        spectrum(rg.laplacian(path(3))), np.array([0, 1, 3]) / np.sqrt(6), atol=1e-14
    )
    expected = [0, *[1 / np.sqrt(18)] * 7, np.sqrt(4.5)]
    np.testing.assert_allclose(spectrum(rg.laplacian(star(9))), expected, atol=1e-14)


@pytest.mark.parametrize("seed", range(20))
def test_theorem_3_4_for_any_density(seed):
    graph, rho = random_graph(25, 1 + seed, seed), np.random.default_rng(seed).lognormal(0, 2, 25)
    assert spectrum(rg.laplacian(graph, rho))[-1] <= 1 + np.sqrt(graph.sum(axis=1).max())


def test_the_parametrized_family(rng):
    graph, rho = random_graph(20, weighted=True), rng.uniform(1, 2, 20)
    loops = graph.toarray() + 0.7 * np.eye(20)
    d = loops.sum(axis=1)
    expected = 2 * np.diag(d**0.3) - 3 * np.diag(d**-0.2) @ loops @ np.diag(d**0.6) + 5 * np.eye(20)
    found = rg.parametrized_operator(graph, (2, -3, 5), (0.3, -0.2, 0.6), 0.7)
    np.testing.assert_allclose(found.toarray(), expected)
    gcn = rg.parametrized_operator(graph, (0, 1, 0), (0, -0.5, -0.5), density=rho)
    np.testing.assert_allclose(gcn.toarray(), rg.shift_operator(graph, rho).toarray())
    assert np.isfinite(rg.parametrized_operator(graph, (1, 1, 0), (-1, -1, -1), a=0).data).all()


def test_a_users_kernel(rng):
    x, rho = rng.random(40), rng.uniform(1, 2, 40)
    dense = np.exp(x[:, None] - 2 * x) * (np.abs(x[:, None] - x) <= 0.3) / (40 * rho)
    for multiplier, diagonal in (None, dense.sum(axis=1)), (np.cos, np.cos(x)), (0, 0 * x):
        found = rg.kernel_laplacian(
            x, lambda a, b: np.exp(a - 2 * b), 0.3, rho, multiplier, rg.Interval()
        )
        np.testing.assert_allclose(found.toarray(), np.diag(diagonal) - dense, atol=1e-15)


def test_the_generalized_laplacian():
    arcs = [[0, 1, 1], [0, 0, 1], [1, 0, 0]]
    walk = [[0, 1 / 8, 7 / 8], [1 / 5, 0, 4 / 5], [7 / 11, 4 / 11, 0]]
    np.testing.assert_allclose(
        rg.generalized_laplacian(arcs, [1, 2, 3]).toarray(), np.eye(3) - walk
    )
    sink_and_loner = rg.generalized_laplacian([[0, 1, 0], [0, 0, 0], [0, 0, 0]], [1, 1, 0])
    np.testing.assert_allclose(
        sink_and_loner.toarray(), [[1, -1, 0], [-1 / 3, 1 / 3, 0], [0, 0, 0]]
    )


@pytest.mark.parametrize("density", [[1, 0, 1], [1, np.nan, 1], [1, 1], [1, -1, 1]])
def test_a_bad_density_is_refused(density):
    with pytest.raises(rg.InputError, match="density"):
        rg.shift_operator(path(3), density)
