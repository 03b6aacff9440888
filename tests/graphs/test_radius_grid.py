"""Radius graphs large enough for the grid, for several blocks and for threads."""

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial import cKDTree

import rhograph as rg
from rhograph.graphs import runs
from rhograph.graphs.radius_cells import cell_graph

N = 1500


def by_tree(points, reach, period=None):
    pairs = cKDTree(points, boxsize=period).query_pairs(reach, output_type="ndarray")
    upper = sparse.csr_array((np.ones(len(pairs)), pairs.T), shape=(len(points),) * 2)
    return upper + upper.T


def assert_same(ours, theirs):
    theirs.sort_indices()
    assert np.array_equal(ours.indptr, theirs.indptr)
    assert np.array_equal(ours.indices, theirs.indices)
    assert np.all(ours.data == 1)


def clumps(rng, dim):
    """In the unit cube: clumps of very different widths, one on a corner, and repeats."""
    centres = np.vstack([np.zeros(dim), rng.random((7, dim))])
    clump = rng.integers(8, size=N)
    widths = np.geomspace(0.2, 1e-5, 8)[clump, None]
    points = (centres[clump] + widths * rng.normal(size=(N, dim))) % 1
    points[rng.choice(N, 100)] = points[0]
    return points


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(runs, "BLOCK", 5000)


@pytest.mark.parametrize("dim", [2, 3])
@pytest.mark.parametrize("period", [None, 1.0])
@pytest.mark.parametrize("reach", [3e-6, 1e-3, 0.04, 0.25])
def test_the_grid_finds_the_trees_pairs(dim, period, reach, rng):
    points = clumps(rng, dim)
    assert_same(cell_graph(points, reach, period), by_tree(points, reach, period))


@pytest.mark.parametrize("flat_axes", [[0], [1], [2], [0, 1], [1, 2], [0, 1, 2]])
def test_points_in_a_plane_on_a_line_or_at_one_place(flat_axes, rng):
    points = rng.random((300, 3))
    points[:, flat_axes] = 0.5
    assert_same(cell_graph(points, 0.05, None), by_tree(points, 0.05))


@pytest.mark.parametrize(("dim", "side"), [(1, 3000), (2, 40), (3, 12)])
@pytest.mark.parametrize("shift", [0, 0.37, 1e6])
def test_a_shuffled_lattice_keeps_every_tie(dim, side, shift, rng):
    steps = rng.permutation(np.indices((side,) * dim).reshape(dim, -1).T)
    for reach in 1, 2:
        assert_same(rg.radius_graph(0.1 * steps + shift, 0.1 * reach), by_tree(steps, reach))
        wrapped = rg.radius_graph(0.1 * steps + shift % 1, 0.1 * reach, rg.Torus(dim, 0.1 * side))
        assert_same(wrapped, by_tree(steps, reach, side))


@pytest.mark.parametrize("in_order", [False, True])
@pytest.mark.parametrize("reach", [1e-9, 1e-4, 0.01, 0.49])
def test_a_clumpy_circle(in_order, reach, rng):
    points = clumps(rng, 1)
    points = np.sort(points, axis=0) if in_order else points
    assert_same(rg.radius_graph(points, reach, rg.Torus(1)), by_tree(points, reach, 1))


@pytest.mark.parametrize(("unit", "outlier"), [(1, 1e12), (1e-120, 1), (1e120, 1)])
def test_what_does_not_suit_a_grid_gives_the_same_graph(unit, outlier, rng):
    points = rng.random((N, 2))
    points[0] *= outlier
    reach = 0.05 + 8 * np.finfo(float).eps * points.max()
    assert_same(rg.radius_graph(unit * points, unit * 0.05), by_tree(points, reach))


def test_the_sphere(rng):
    points = rg.Sphere().uniform(N, rng)
    expected = (points @ points.T >= np.cos(0.2)) & ~np.eye(N, dtype=bool)
    assert np.array_equal(rg.radius_graph(points, 0.2, rg.Sphere()).toarray(), expected)


def test_many_nodes_with_few_edges_outgrow_32_bit_keys(monkeypatch, rng):
    monkeypatch.setattr(runs, "BLOCK", 2**20)
    points = rng.random((80_000, 1))
    assert_same(rg.radius_graph(points, 1e-5), by_tree(points, 1e-5))


@pytest.mark.parametrize("dim", [1, 2, 3])
def test_threads_change_nothing(dim, monkeypatch, rng):
    points = clumps(rng, dim)
    monkeypatch.setattr("rhograph._cores.cores", lambda: 4)
    assert_same(rg.radius_graph(points, 0.03), by_tree(points, 0.03))
