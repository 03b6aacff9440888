"""The candidates of ``classify``, what they are fed, and how they are joined."""

from contextlib import nullcontext
from dataclasses import replace
from typing import get_args

import networkx as nx
import numpy as np
import pytest
import torch
from scipy import sparse
from scipy.special import softmax
from sklearn.preprocessing import StandardScaler

import rhograph as rg
from rhograph.classify import candidates, classical, neighborhood
from rhograph.classify.calibration import Calibration
from rhograph.classify.candidates import Trainer, is_hopeless, shortlist
from rhograph.classify.dense_gcn import DenseGCN
from rhograph.classify.ensemble import combine, weigh
from rhograph.classify.names import Candidate
from rhograph.classify.prediction import predict
from rhograph.datasets.dataset import Dataset, stratified_split
from rhograph.datasets.structural_features import structural_features

N = 240
LABELS = np.arange(N) // 80


def blocks(inside, between, signal=0.0):
    graph = rg.as_adjacency(nx.planted_partition_graph(3, 80, inside, between, seed=0))
    noise = np.random.default_rng(0).normal(size=(N, 3))
    features = sparse.csr_array(noise + signal * np.eye(3)[LABELS])
    return Dataset(graph, features, LABELS, np.array(list("abc")), stratified_split(LABELS))


def trainer_for(data):
    return Trainer(rg.shift_operator(data.adjacency), 0, torch.device("cpu"))


@pytest.mark.parametrize("seed", range(5))
def test_triangles_match_networkx(seed):
    graph = nx.powerlaw_cluster_graph(60, 3, 0.5, seed=seed)
    expected = [nx.triangles(graph, node) for node in graph]
    assert neighborhood.triangles(rg.as_adjacency(graph)).tolist() == expected


@pytest.mark.parametrize("seed", range(5))
def test_no_node_sees_its_own_label(seed):
    data = blocks(0.03, 0.003)
    mean = neighborhood.neighbor_mean(rg.shift_operator(data.adjacency))
    node = np.random.default_rng(seed).choice(data.nodes("train"))
    changed = LABELS.copy()
    changed[node] = (changed[node] + 1) % 3
    before = neighborhood.label_shares(data, mean)
    after = neighborhood.label_shares(replace(data, labels=changed), mean)
    np.testing.assert_allclose(after[node], before[node], atol=1e-7)


def test_extremes_are_those_of_the_neighbours():
    path_and_loner = rg.as_adjacency(nx.disjoint_union(nx.path_graph(3), nx.empty_graph(1)))
    values = np.array([[1.0], [5], [2], [7]])
    found = neighborhood.extremes(values, neighborhood.neighbor_mean(path_and_loner))
    assert found.tolist() == [[5, 5], [2, 1], [5, 5], [7, 7]]


def test_propagation_is_the_truncated_series():
    data = blocks(0.1, 0.02)
    operator = rg.shift_operator(data.adjacency)
    known = np.eye(3)[LABELS] * (data.split == 0)[:, None]
    step = classical.FADING * operator.toarray()
    total = sum(np.linalg.matrix_power(step, k) for k in range(classical.STEPS + 1)) @ known
    expected = total / total.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(classical.propagation(data, operator, 0), expected, atol=1e-5)


@pytest.mark.parametrize("name", get_args(Candidate))
def test_each_candidate_learns_and_reads_no_test_label(name):
    data = blocks(0.15, 0.005, signal=4)
    trained = trainer_for(data).train(name, data, 60)
    assert trained.accuracy(data, "test") > 0.9
    wrong = replace(data, labels=np.where(data.split == 2, (LABELS + 1) % 3, LABELS))
    again = trainer_for(data).train(name, wrong, 60)
    assert np.array_equal(again.probabilities, trained.probabilities)


@pytest.mark.parametrize(
    ("inside", "between", "slow"), [(0.15, 0.005, {"mixed"}), (0.0, 0.03, {"deep"})]
)
def test_only_the_slow_candidate_with_a_chance_is_tried(inside, between, slow):
    data = blocks(inside, between, signal=2)
    names = shortlist(data, lambda name: trainer_for(data).train(name, data, 60))
    assert set(names) & {"mixed", "deep"} == slow


@pytest.mark.parametrize(("inside", "between", "signal"), [(0.02, 0.02, 5), (0.0, 0.1, 0)])
def test_with_many_labels_the_deep_network_needs_telling_edges(
    monkeypatch, inside, between, signal
):
    monkeypatch.setattr(candidates, "MANY_LABELS", 100)
    data = blocks(inside, between, signal)
    names = shortlist(data, lambda name: trainer_for(data).train(name, data))
    assert "mlp" in names
    assert ("deep" in names) == (inside != between)


def test_the_batched_gcn_is_the_dense_formula():
    data = blocks(0.1, 0.02, signal=1)
    operator = rg.shift_operator(data.adjacency)
    model = DenseGCN(data, operator, 0, torch.device("cpu"))
    first, second = (layer.weight.detach().numpy() for layer in model.network.children())
    x = StandardScaler().fit_transform(data.features.toarray()) / np.sqrt(3)
    expected = operator @ (operator @ x @ first).clip(min=0) @ second
    np.testing.assert_allclose(model.logits().detach(), expected, atol=1e-5)
    validation = expected[data.nodes("validation")]
    np.testing.assert_allclose(model.validation_logits().detach(), validation, atol=1e-5)


def test_only_a_training_that_cannot_catch_up_is_dropped():
    falling = np.linspace(0.9, 0.6, 100)
    assert not is_hopeless(falling, leader=0.35)
    assert is_hopeless(falling, leader=0.2)
    assert not is_hopeless(np.full(75, 0.9), leader=0.2)
    data = blocks(0.0, 0.03)
    epochs = []
    trainer = replace(trainer_for(data), progress=lambda *_: nullcontext(lambda: epochs.append(1)))
    trainer.train("mixed", data, leader=-1)
    assert len(epochs) == 100


def test_edges_that_only_join_unlike_nodes_are_used():
    data = blocks(0.0, 0.1)
    data = replace(data, features=structural_features(data.adjacency))
    assert predict(data, device="cpu", has_features=False, fixed_split=True).accuracy > 0.95


@pytest.mark.parametrize("sharpness", [0.4, 2.0])
def test_weights_undo_a_known_temperature(sharpness):
    rng = np.random.default_rng(0)
    logits = rng.normal(size=(5000, 4)) * 0.7
    labels = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)
    claimed = softmax(sharpness * logits, axis=1)[None]
    calibrated = combine(claimed, weigh(claimed, labels))
    assert np.abs(calibrated - softmax(logits, axis=1)).mean() < 0.015


def test_calibration_finds_the_mistakes_that_a_sure_model_makes():
    rng = np.random.default_rng(0)
    logits = rng.normal(size=(4000, 3)) * 4
    labels = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)
    labels[:800] = rng.integers(3, size=800)
    claimed = softmax(logits / 2, axis=1)
    calibration = Calibration.of(claimed, labels)
    assert calibration.spread == pytest.approx(0.2, abs=0.04)
    assert calibration.power == pytest.approx(2, abs=0.4)
    assert np.array_equal(calibration(claimed).argmax(axis=1), logits.argmax(axis=1))


def test_independent_evidence_is_joined_and_noise_is_left_out():
    rng = np.random.default_rng(0)
    labels = rng.integers(3, size=3000)
    evidence = rng.normal(size=(3, 3000, 3))
    evidence[0] += np.eye(3)[labels]
    for label in range(3):  # the second model is exactly as accurate, on other nodes
        members = np.flatnonzero(labels == label)
        evidence[1, members] = evidence[0, rng.permutation(members)]
    weights = weigh(softmax(evidence, axis=2), labels)
    np.testing.assert_allclose(weights, [1, 1, 0], atol=0.15)
