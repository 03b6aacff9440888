import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.csgraph import connected_components

import rhograph as rg
from rhograph.estimation import locality
from rhograph.graphs import adjacency


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("hub", [False, True])
def test_products_are_the_given_matrixs_to_the_last_bit(threads, hub, monkeypatch, rng):
    monkeypatch.setattr(locality, "cores", lambda: threads)
    monkeypatch.setattr("rhograph._cores.cores", lambda: threads)
    monkeypatch.setattr(locality, "THREAD_ENTRIES", 1000)
    monkeypatch.setattr(adjacency, "ENTRIES_AT_ONCE", 999)
    n = 10_000
    graph = rg.gaussian_graph(rng.normal(size=(n, 2)), 0.01)
    if hub:
        star = sparse.csr_array((np.ones(n), (np.zeros(n, int), np.arange(n))), shape=(n, n))
        graph = graph + star + star.T
    graph = graph.astype(np.float32)
    values = rng.normal(size=n).astype(np.float32)
    local = locality.LocalMatrix(graph)
    component = connected_components(graph)[1]
    assert np.array_equal(local.component_sizes()[local.rank], np.bincount(component)[component])
    assert np.array_equal((local @ values[local.order])[local.rank], graph @ values)
    assert len(local.blocks) == threads


@pytest.mark.parametrize(
    "arcs",
    [
        [[1, 1, 0], [1, 0, 1], [0, 1, 0]],
        [[0, 1, 0], [0, 0, 1], [0, 0, 0]],
        [[0, 1, 0], [0, 0, 0], [1, 0, 0]],
        [[0, 0, 1], [0, 0, 0], [0, 1, 0]],
        [[0, 2, 0], [1, 0, 0], [0, 0, 0]],
    ],
)
def test_only_a_symmetric_graph_is_spared_its_transpose(arcs, monkeypatch):
    monkeypatch.setattr(adjacency, "CACHED_ENTRIES", 0)
    graph = rg.as_adjacency(arcs)
    edges = adjacency.undirected(graph)
    assert np.array_equal(edges.toarray(), np.maximum(arcs, np.transpose(arcs)))
    assert (edges is graph) == np.array_equal(arcs, np.transpose(arcs))
