"""The routes that only large or special matrices take."""

from unittest.mock import Mock

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

import rhograph as rg
from rhograph.spectral import factors, solvers
from rhograph.spectral.lanczos import surely_below


@pytest.fixture
def factorised(monkeypatch):
    """Lets small graphs take multigrid, and records each factorisation."""
    spy = Mock(wraps=factors.splu)
    monkeypatch.setattr(factors, "splu", spy)
    monkeypatch.setattr(factors, "BAND_FILL", 0)
    monkeypatch.setattr(solvers, "MULTIGRID_ENTRIES", 0)
    return spy


def test_multigrid_finds_every_copy_on_a_torus(factorised):
    graph = nx.grid_2d_graph(40, 40, periodic=True)
    values, _ = rg.smallest_eigenpairs(rg.laplacian(graph, normalization="none"), 15)
    ring = 2 - 2 * np.cos(2 * np.pi * np.arange(40) / 40)
    np.testing.assert_allclose(values, np.sort(np.add.outer(ring, ring), None)[:15], atol=1e-12)
    factorised.assert_not_called()


@pytest.mark.parametrize("k", [1, 10])
@pytest.mark.parametrize("normalization", ["none", "rw", "sym"])
def test_multigrid_agrees_with_the_factors(normalization, k, factorised, rng):
    graph = nx.from_scipy_sparse_array(rg.radius_graph(rng.random((2500, 2)), 0.05))
    graph.add_edges_from(nx.complete_graph(range(2500, 2520)).edges)
    nx.add_path(graph, [0, 2521, 2520, 2500])  # a mode on a few nodes, among the lowest
    operator = rg.laplacian(graph, normalization=normalization)
    values, vectors = rg.smallest_eigenpairs(operator, k)
    factorised.assert_not_called()
    expected_values, expected_vectors = rg.smallest_eigenpairs(operator, k, solver="shift-invert")
    np.testing.assert_allclose(values, expected_values, atol=1e-12)
    np.testing.assert_allclose(vectors, expected_vectors, atol=1e-6)


def test_factors_take_over_if_multigrid_stalls(factorised, monkeypatch):
    monkeypatch.setattr("rhograph.spectral.multigrid.MOST_STEPS", 2)
    operator = rg.laplacian(nx.grid_2d_graph(40, 40, periodic=True), normalization="none")
    values, _ = rg.smallest_eigenpairs(operator, 2)
    np.testing.assert_allclose(values, [0, 2 - 2 * np.cos(np.pi / 20)], atol=1e-12)
    factorised.assert_called_once()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("normalization", ["none", "sym"])
def test_a_network_with_twin_branches_keeps_their_repeated_eigenvalue(normalization, seed):
    graph = nx.barabasi_albert_graph(500, 3, seed)
    for branch in range(5):
        nx.add_path(graph, [0, 500 + 2 * branch, 501 + 2 * branch])
    operator = rg.laplacian(graph, normalization=normalization)
    values, _ = rg.smallest_eigenpairs(operator, 4 + 3 * seed, solver="lanczos", seed=seed)
    expected = np.linalg.eigvalsh(operator.toarray())[: len(values)]
    np.testing.assert_allclose(values, expected, atol=1e-10)


@pytest.mark.parametrize("seed", range(10))
def test_one_eigenvalue_just_past_the_threshold_is_noticed(seed):
    rng = np.random.default_rng(seed)
    diagonal = rng.uniform(-1, 0.99, 2000)
    start = rng.standard_normal(2000)
    assert surely_below(sparse.diags_array(diagonal).dot, 1, start, 300)
    diagonal[0] = 1 + 1e-8
    assert not surely_below(sparse.diags_array(diagonal).dot, 1, start, 300)


@pytest.mark.parametrize("fill", [0, 1000], ids=["sparse", "band"])
@pytest.mark.parametrize("offset", [0, -1.5], ids=["definite", "indefinite"])
def test_both_factorisations_under_a_loose_lower_bound(fill, offset, monkeypatch):
    monkeypatch.setattr(factors, "BAND_FILL", fill)
    plain = rg.laplacian(nx.grid_2d_graph(10, 35), normalization="none")
    operator = plain @ plain + offset * sparse.eye_array(350)
    values, _ = rg.smallest_eigenpairs(operator, 4, solver="shift-invert")
    np.testing.assert_allclose(values, np.linalg.eigvalsh(operator.toarray())[:4], atol=1e-9)
