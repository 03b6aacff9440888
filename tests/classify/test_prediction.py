"""The accuracy that ``classify`` prints is that of the predictions that it writes."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

import rhograph as rg
from rhograph.classify import candidates, prediction
from rhograph.classify.coverage import groups
from rhograph.datasets.dataset import Dataset, stratified_split
from rhograph.datasets.structural_features import structural_features

N = 400
TRUTH = np.arange(N) // (N // 2)
KNOWN = np.arange(N) % 2 == 0
GRAPH = rg.as_adjacency(nx.planted_partition_graph(2, N // 2, 0.06, 0.002, seed=0))
TELLING = np.random.default_rng(0).normal(size=(N, 2)) + 50 + 8 * TRUTH[:, None]
HALF_OF_UNKNOWN = np.arange(N) % 4 == 1


def task(features, isolated=None):
    graph = GRAPH
    if isolated is not None:
        graph = rg.as_adjacency(GRAPH.toarray() * np.outer(~isolated, ~isolated))
    features = structural_features(graph) if features is None else sparse.csr_array(features)
    labels = np.where(KNOWN, TRUTH, -1)
    return Dataset(graph, features, labels, np.array(["a", "b"]), stratified_split(labels))


@pytest.mark.parametrize(
    ("features", "isolated", "right"),
    [
        pytest.param(TELLING * KNOWN[:, None], None, 1, id="only labelled nodes have features"),
        pytest.param(TELLING * ~KNOWN[:, None], None, 1, id="only the others have features"),
        pytest.param(TELLING * ~HALF_OF_UNKNOWN[:, None], None, 1, id="some lack features"),
        pytest.param(TELLING, ~KNOWN, 1, id="only labelled nodes have edges"),
        pytest.param(None, HALF_OF_UNKNOWN, 0.75, id="some have neither"),
    ],
)
def test_the_accuracy_describes_the_predictions(features, isolated, right):
    data = task(features, isolated)
    found = prediction.predict(data, "gcn", device="cpu", has_features=features is not None)
    actual = np.mean(found.labels[~KNOWN] == TRUTH[~KNOWN])
    assert actual == pytest.approx(right, abs=0.05)
    assert found.accuracy == pytest.approx(actual, abs=0.06)
    assert len(found.notes) == 1
    assert np.array_equal(found.labels[KNOWN], TRUTH[KNOWN])


def test_features_that_are_missing_alike_need_no_second_model():
    data = task(TELLING * (np.arange(N) % 10 >= 2)[:, None])
    assert [group.evidence for group in groups(data, True)] == ["everything"]


@pytest.mark.parametrize("seed", range(20))
def test_each_unlabelled_node_is_in_one_group_with_labelled_peers(seed):
    rng = np.random.default_rng(seed)
    bare, isolated = (rng.random(N) < np.where(KNOWN, *rng.random(2) ** 3) for _ in range(2))
    found = groups(task(TELLING * ~bare[:, None], isolated), True)
    assert np.array_equal(sum(group.targets.astype(int) for group in found), ~KNOWN)
    assert all(group.peers.sum() >= 25 and KNOWN[group.peers].all() for group in found)


def test_a_refit_that_is_worse_on_validation_is_not_written(monkeypatch):
    train = candidates.train

    def spoiled(classifier, *rest, **options):
        trained = train(classifier, *rest, **options)
        if len(classifier.data.nodes("test")):
            return trained
        return replace(trained, probabilities=trained.probabilities[:, ::-1])

    monkeypatch.setattr(candidates, "train", spoiled)
    found = prediction.predict(task(TELLING), "gcn", device="cpu")
    assert np.mean(found.labels == TRUTH) > 0.95
