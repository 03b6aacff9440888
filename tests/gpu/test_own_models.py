"""Users' models, and the candidates of ``classify``, on each device against the CPU."""

from dataclasses import replace
from functools import partial
from typing import get_args

import networkx as nx
import numpy as np
import pytest
import torch
import torch_geometric.nn as pyg
from gpu.pretend_device import CPU
from pyg_models import MODELS, built, graph
from scipy import sparse
from small_graphs import random_dataset

import rhograph as rg
from rhograph.classify.any_model import train_model
from rhograph.classify.candidates import Trainer
from rhograph.classify.names import Candidate
from rhograph.classify.prediction import predict
from rhograph.datasets.dataset import Dataset, stratified_split
from rhograph.datasets.graph_set import GraphSet
from rhograph.io.tu import Graphs
from rhograph.nn import DensityCorrected, density_pool

TRAINING = {"epochs": 4, "lr": 0.01}


@pytest.mark.parametrize("name", MODELS)
def test_a_corrected_model_gives_the_cpus_values_and_gradients(device, name):
    x, edges, density = graph()
    model, on_edges = built(name, edges)

    def run(where):
        given = density.to(where).requires_grad_()
        extras = {key: value.to(where) for key, value in on_edges.items()}
        corrected = DensityCorrected(model).to(where)
        out = corrected(x.to(where), edges.to(where), density=given, **extras)
        inputs = [given, *model.parameters()]
        gradients = torch.autograd.grad(out.square().sum(), inputs, materialize_grads=True)
        return [item.detach().cpu() for item in (out, *gradients)]

    torch.testing.assert_close(run(device), run(CPU))


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_a_corrected_model_runs_in_mixed_precision(cuda, name, dtype):
    x, edges, density = graph()
    model, on_edges = built(name, edges)
    corrected = DensityCorrected(model).to(cuda, torch.float32)
    named = on_edges | {"density": density}
    named = {key: value.to(cuda, torch.float32) for key, value in named.items()}
    given = x.to(cuda, torch.float32), edges.to(cuda)
    with torch.autocast("cuda", dtype):
        out = corrected(*given, **named)
    torch.testing.assert_close(out.float(), corrected(*given, **named), rtol=0.05, atol=0.1)


def test_pooling_gives_the_cpus_values(device):
    x, _, density = graph()
    batch = torch.arange(len(x)) // 4
    there = density_pool(x.to(device), density.to(device), batch.to(device))
    torch.testing.assert_close(there.cpu(), density_pool(x, density, batch))


def paths(count=40, length=5):
    """A set of graphs with random features and labels."""
    rng = np.random.default_rng(0)
    nodes = np.arange(count * length)
    starts = nodes[nodes % length < length - 1]
    edges = np.array([starts, starts + 1])
    features = rng.normal(size=(len(nodes), 3))
    return GraphSet.of(Graphs(edges, nodes // length, np.arange(count) % 2, features, None))


@pytest.mark.parametrize("kind", [pyg.GCN, pyg.GraphSAGE, pyg.GAT, pyg.GIN])
@pytest.mark.parametrize("make_data", [random_dataset, paths])
@pytest.mark.parametrize("metric", ["accuracy", "auc"])
def test_a_users_model_trains_as_on_the_cpu(device, kind, make_data, metric):
    data = make_data()
    data = replace(data, labels=data.labels % 2, classes=data.classes[:2])
    density = np.random.default_rng(0).uniform(0.5, 2, data.features.shape[0])
    build = partial(kind, hidden_channels=8, num_layers=2)
    there = train_model(build, data, density, TRAINING, 0, device, metric)
    here = train_model(build, data, density, TRAINING, 0, CPU, metric)
    np.testing.assert_allclose(there.probabilities, here.probabilities, atol=1e-3)


def communities():
    """Three classes, which the edges and the features each tell apart."""
    labels = np.arange(240) // 80
    adjacency = rg.as_adjacency(nx.planted_partition_graph(3, 80, 0.15, 0.005, seed=0))
    features = np.random.default_rng(0).normal(size=(240, 3)) + 4 * np.eye(3)[labels]
    split = stratified_split(labels)
    return Dataset(adjacency, sparse.csr_array(features), labels, np.array(list("abc")), split)


@pytest.mark.parametrize("name", get_args(Candidate))
def test_each_candidate_learns(device, name):
    data = communities()
    trained = Trainer(rg.shift_operator(data.adjacency), 0, device).train(name, data)
    assert trained.accuracy(data, "test") > 0.9


def test_classify_finds_the_hidden_labels(cuda):
    data = communities()
    is_hidden = np.arange(240) % 4 == 0
    labels = np.where(is_hidden, -1, data.labels)
    found = predict(replace(data, labels=labels, split=stratified_split(labels)), device="cuda")
    assert np.mean(found.labels[is_hidden] == data.labels[is_hidden]) > 0.95
