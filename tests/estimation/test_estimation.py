import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial import cKDTree
from small_graphs import cycle, path, star

import rhograph as rg
from rhograph.estimation.features import describe
from rhograph.spaces.named import SPACES


def draw(space, seed, n=3000, mean_degree=15, hubs=0):
    return rg.sample_graph(
        rg.random_density(SPACES[space], "waves", seed), n, mean_degree, hubs, seed
    )


@pytest.mark.parametrize(
    ("space", "hubs", "target"),
    [("circle", 0, 0.5), ("torus", 0, 0.6), ("sphere", 0, 0.6), ("circle", 0.05, 0.6)],
)
def test_the_shipped_weights_beat_degree_on_an_unseen_family(space, hubs, target):
    ratios = []
    for sample in (draw(space, seed, hubs=hubs) for seed in range(6)):
        learned, degree = (
            rg.density_error(rg.estimate_density(sample.adjacency, method), sample.density)
            for method in ("learned", "degree")
        )
        ratios.append(learned / degree)
    assert np.exp(np.log(ratios).mean()) < target


@pytest.mark.parametrize("kilometres", [200, 400, 800])
def test_the_shipped_weights_beat_degree_on_airports(real_graphs, rng, kilometres):
    file = real_graphs / "csv-openflights" / "airports.dat"
    halves = np.array_split(rng.permutation(pd.read_csv(file, header=None)[[6, 7]]), 2)
    own, others = (rg.Sphere.from_degrees(*half.T) for half in halves)
    reference = cKDTree(others).query(own, 20)[0][:, -1] ** -2
    graph = rg.radius_graph(own, kilometres / 6371, rg.Sphere())
    learned, degree = (
        rg.density_error(rg.estimate_density(graph, method), reference)
        for method in ("learned", "degree")
    )
    assert learned < degree


def test_order_direction_loops_and_the_unit_of_weights_do_not_matter(rng):
    graph, order = draw("torus", 0, 800).adjacency, rng.permutation(800)
    expected = rg.estimate_density(graph)
    np.testing.assert_allclose(
        rg.estimate_density(graph[order][:, order]), expected[order], rtol=1e-3
    )
    for same in sparse.triu(graph), graph + sparse.eye_array(800), 1e-9 * graph:
        np.testing.assert_allclose(rg.estimate_density(same), expected, rtol=1e-3)
    assert np.mean(1 / expected) == pytest.approx(1)


def test_auto_gives_a_radius_graph_its_learned_density_to_the_last_bit():
    graph = draw("torus", 0, 800).adjacency
    for given in graph, sparse.triu(graph), graph + sparse.eye_array(800):
        assert rg.graph_kind(given).name == "radius"
        assert np.array_equal(rg.estimate_density(given), rg.estimate_density(given, "learned"))


@pytest.mark.parametrize("graph", [path(5), star(200), np.ones((3, 3)), np.zeros((0, 0))])
def test_auto_gives_any_other_graph_its_learned_density_to_the_last_bit(graph):
    assert rg.graph_kind(graph).name == "other"
    assert np.array_equal(rg.estimate_density(graph), rg.estimate_density(graph, "learned"))


def test_the_levels_are_powers_of_the_corrected_walk():
    graph = draw("circle", 0, 300).adjacency
    degree, levels = graph.sum(axis=1) + 1, describe(graph).levels
    walk = rg.shift_operator(graph, degree, "rw").toarray()
    for row, steps in (1, 1), (5, 16), (11, 1024):
        expected = np.log(np.linalg.matrix_power(walk, steps) @ degree / degree)
        np.testing.assert_allclose(levels[row] - levels[0], expected, atol=2e-3)


@pytest.mark.parametrize(
    "graph",
    [[[0]], np.zeros((5, 5)), np.ones((6, 6)), cycle(40)],
    ids=["one", "empty", "complete", "cycle"],
)
def test_a_regular_graph_is_uniform(graph):
    np.testing.assert_allclose(rg.estimate_density(graph), 1, rtol=1e-3)


@pytest.mark.parametrize("graph", [star(5000), path(2), sparse.block_diag([[[0]], star(9)])])
def test_odd_graphs_get_finite_values(graph):
    assert np.all(np.isfinite(np.log(rg.estimate_density(graph))))
