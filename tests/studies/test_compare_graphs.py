"""Graph classification: TU folders, lists of PyG graphs, and training on batches."""

from functools import partial

import numpy as np
import pytest
import torch
from torch_geometric.data import Batch, Data
from torch_geometric.io import read_tu_data
from torch_geometric.nn import GAT, GCN, MLP, GINEConv, GraphSAGE, global_add_pool

from rhograph import estimate_density
from rhograph.classify import builtin
from rhograph.classify.any_model import train_model
from rhograph.classify.pyg_classifiers import Batches, GraphClassifier
from rhograph.datasets import called, own_graphs
from rhograph.datasets.dataset import Dataset
from rhograph.datasets.extras import load_splits
from rhograph.datasets.graph_set import load_any
from rhograph.datasets.graph_set_density import graph_set_density
from rhograph.errors import InputError, NothingToCorrectError
from rhograph.io.locate import tu_files
from rhograph.nn import DensityCorrected, density_pool, training
from rhograph.nn.sparse import CPU
from rhograph.pipeline.config import validate

TU = {
    "A": "1, 2\n2, 1\n3, 4\n4, 3\n4, 5\n5, 4\n",
    "graph_indicator": "1\n1\n2\n2\n2\n",
    "graph_labels": "1\n-1\n",
    "node_labels": "0\n1\n2\n1\n0\n",
    "node_attributes": "0.5, 1\n1.5, 2\n-2, 3\n1e-2, 4\n4, 5\n",
    "edge_labels": "0\n0\n1\n1\n0\n0\n",
    "edge_attributes": "0.1\n0.1\n0.2\n0.2\n0.3\n0.3\n",
}
TRAINING = {"epochs": 10, "lr": 0.1, "batch": 8}


def tu_folder(folder, **changes):
    for part, text in (TU | changes).items():
        if text is not None:
            (folder / f"TOY_{part}.txt").write_bytes(text.encode())
    return folder


def paths(count=30):
    """Paths of 1 to 7 nodes, listed one way, whose class shifts the features of nodes and edges."""
    noise = torch.Generator().manual_seed(0)
    graphs = []
    for number in range(count):
        nodes = torch.arange(1 + number % 7)
        label = number % 2
        x = torch.randn(len(nodes), 2, generator=noise) / 4 + label
        edges = torch.stack([nodes[:-1], nodes[1:]])
        edge_attr = torch.randn(len(nodes) - 1, 2, generator=noise) + label
        graphs.append(Data(x, edges, edge_attr, y=torch.tensor([label])))
    return graphs


DATA = own_graphs.from_pyg(paths())
DENSITY = graph_set_density(DATA, "degree")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_tu_folder_reads_as_in_pyg(tmp_path, newline):
    expected, _, _ = read_tu_data(str(tu_folder(tmp_path)), "TOY")
    tu_folder(tmp_path, **{part: text.replace("\n", newline) for part, text in TU.items()})
    data = own_graphs.read_tu_folder(tmp_path)
    assert np.array_equal(data.features, expected.x)
    assert np.array_equal(data.edge_features, expected.edge_attr)
    assert np.array_equal(data.labels, expected.y)
    assert data.edges.tolist() == [[0, 1, 2, 3, 3, 4], [1, 0, 3, 2, 4, 3]]
    assert list(data.classes) == ["-1", "1"]


def test_nodes_in_no_order_keep_their_features_and_edges(tmp_path):
    parts = dict.fromkeys(["node_labels", "edge_labels"])
    parts |= {"graph_indicator": "2\n1\n2\n1\n", "node_attributes": "1\n2\n3\n4\n"}
    parts |= {"A": "1, 3\n4, 2\n", "edge_attributes": "13\n42\n"}
    data = own_graphs.read_tu_folder(tu_folder(tmp_path, **parts))
    assert data.graph_of.tolist() == [0, 0, 1, 1]
    assert data.features[data.edges, 0].T.tolist() == [[4, 2], [1, 3]]
    assert data.edge_features.tolist() == [[42], [13]]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"A": "0, 1\n"}, "A.txt, line 1: numbers must run from 1 to 5"),
        ({"A": "1, 2\n2, 3\n"}, "line 2: this edge joins two graphs"),
        ({"A": "1 2\n"}, "line 1: expected 2 numbers between commas, but it reads '1 2'"),
        ({"graph_labels": "1\n0.5\n"}, "line 2: expected whole numbers"),
        ({"graph_labels": "1\n\n2\n"}, "line 2: expected one number"),
        ({"graph_labels": "1\n2\n1\n"}, "no node in graph 3"),
        ({"graph_labels": None}, "lacks TOY_graph_labels.txt"),
        ({"node_labels": "0\n1\n"}, "has 2 lines, but TOY_graph_indicator.txt has 5"),
    ],
)
def test_a_broken_tu_folder_is_named_by_its_line(tmp_path, changes, message):
    with pytest.raises(InputError, match=message):
        own_graphs.read_tu_folder(tu_folder(tmp_path, **changes))


def test_every_file_of_a_tu_folder_counts_and_no_option_is_ignored(tmp_path):
    item = {"name": "toy", "graph": str(tu_folder(tmp_path))}
    files, _ = validate({"datasets": [item]}).datasets[0].files_and_settings()
    assert files == tu_files(tmp_path)
    assert files.keys() == TU.keys()
    with pytest.raises(InputError, match="takes no `labels`"):
        validate({"datasets": [item | {"labels": "a.csv"}]}).datasets[0].files_and_settings()


@pytest.mark.parametrize("packed", [list, Batch.from_data_list])
def test_a_function_may_return_graphs_for_compare_alone(tmp_path, monkeypatch, packed):
    monkeypatch.setattr(called, "named_callable", lambda call: lambda: packed(paths()))
    called.store(tmp_path, "mine", "my_data:load", {}, [], {"repeats": 3})
    data = load_any(tmp_path)
    assert np.array_equal(data.features, Batch.from_data_list(paths()).x)
    splits = load_splits(tmp_path, data)
    assert len(np.unique(splits, axis=0)) == 3
    assert all(np.bincount(split[data.labels == 1]).tolist() == [9, 3, 3] for split in splits)
    with pytest.raises(InputError, match="only `compare`"):
        Dataset.load(tmp_path)


def test_a_batch_is_pygs_with_each_edge_both_ways():
    chosen = np.array([9, 0, 3, 27])
    inputs = Batches(DATA, DENSITY, CPU).of(chosen)
    expected = Batch.from_data_list([paths()[index] for index in chosen])
    assert inputs.x.equal(expected.x)
    assert inputs.batch.equal(expected.batch)
    one_way = torch.cat([expected.edge_index.T, expected.edge_attr], dim=1)
    both = torch.cat([one_way, one_way[:, [1, 0, 2, 3]]])
    found = torch.cat([inputs.edge_index.T, inputs.edge_attr], dim=1)
    assert sorted(found.tolist()) == sorted(both.tolist())
    alone = [estimate_density(np.eye(1 + index % 7, k=1), "degree") for index in chosen]
    assert np.allclose(inputs.density, np.concatenate(alone))


def test_node_logits_are_pooled_by_volume():
    model = GraphSAGE(2, 4, num_layers=2, out_channels=2)
    everything = Batches(DATA, DENSITY, CPU).of(np.arange(30))
    nodes = DensityCorrected(model)(everything.x, everything.edge_index, density=everything.density)
    expected = density_pool(nodes, everything.density, everything.batch)
    logits = GraphClassifier(model, DATA, DENSITY, CPU, 7).logits()
    assert torch.allclose(logits, expected, atol=1e-6)


class WithEdges(torch.nn.Module):
    def __init__(self, in_channels, out_channels):
        super().__init__()
        self.layer = GINEConv(torch.nn.Linear(in_channels, out_channels))

    def forward(self, x, edge_index, edge_attr, batch):
        return global_add_pool(self.layer(x, edge_index, edge_attr), batch)


class OwnPool(torch.nn.Linear):
    def __init__(self, in_channels, out_channels):
        super().__init__(in_channels, out_channels)

    def forward(self, x, edge_index, batch, density):
        return density_pool(super().forward(x), density, batch)


@pytest.mark.parametrize(
    "build",
    [
        partial(GCN, hidden_channels=8, num_layers=2, dropout=0.2),
        partial(GAT, hidden_channels=8, num_layers=1, v2=True),
        partial(MLP, hidden_channels=8, num_layers=2, norm=None),
        WithEdges,
        OwnPool,
    ],
)
def test_a_pair_learns_and_differs_by_the_density_alone(build):
    densities = [None, np.ones(len(DENSITY)), DENSITY]
    plain, even, corrected = [train_model(build, DATA, rho, TRAINING) for rho in densities]
    assert plain.accuracy(DATA, "test") > 0.8
    assert np.allclose(even.probabilities, plain.probabilities, atol=1e-3)
    assert not np.allclose(corrected.logits, even.logits, atol=1e-2)


def test_a_broken_training_ends_like_an_unbroken_one(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    steps = []

    def build(limit, **widths):
        def count(model, inputs):
            steps.append(model.training)
            if sum(steps) == limit:
                raise KeyboardInterrupt

        model = GCN(hidden_channels=8, num_layers=2, dropout=0.5, norm="batch_norm", **widths)
        model.register_forward_pre_hook(count)
        steps.clear()
        return model

    def logits(limit=None, checkpoint=None):
        model = partial(build, limit)
        return train_model(model, DATA, DENSITY, TRAINING, checkpoint=checkpoint).logits

    with pytest.raises(KeyboardInterrupt):
        logits(14, tmp_path / "model")
    resumed = logits(checkpoint=tmp_path / "model")
    assert sum(steps) == 6 * 3  # the last six epochs, of three batches each
    assert np.array_equal(resumed, logits())


class Sums(torch.nn.Linear):
    def __init__(self, in_channels, out_channels):
        super().__init__(in_channels, out_channels)

    def forward(self, x, batch):
        return super().forward(x.new_zeros(int(batch[-1]) + 1, 2).index_add(0, batch, x))


def test_what_cannot_be_done_is_refused():
    with pytest.raises(NothingToCorrectError):
        train_model(Sums, DATA, DENSITY, TRAINING)
    with pytest.raises(InputError, match="classify nodes"):
        train_model(builtin.gcn, DATA, None, TRAINING)
    with pytest.raises(InputError, match="graph 1 needs y"):
        own_graphs.from_pyg([paths()[0], Data(edge_index=torch.empty(2, 0), num_nodes=2)])
