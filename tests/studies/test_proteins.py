"""The study `proteins`, on a small TU folder from a server on this machine."""

import hashlib

import numpy as np
import pandas as pd
import pytest
from loopback import serving

from rhograph.datasets import proteins
from rhograph.datasets.download import Pinned
from rhograph.errors import InputError
from rhograph.studies.proteins import prepare, summary, train


@pytest.fixture
def upstream(tmp_path, monkeypatch):
    """Paths of 4 and of 12 nodes, which are the two classes, in the place of the real files."""
    sizes = np.tile([4, 4, 12], 10)
    graph_of = np.repeat(np.arange(len(sizes)), sizes)
    first = np.flatnonzero(np.diff(graph_of) == 0) + 1
    parts = {
        "A": np.r_[np.c_[first, first + 1], np.c_[first + 1, first]],
        "graph_indicator": graph_of + 1,
        "graph_labels": sizes // 4,
        "node_labels": np.arange(len(graph_of)) % 2,
    }
    folder = tmp_path / "upstream"
    folder.mkdir()
    monkeypatch.delenv("RHOGRAPH_DATA", raising=False)
    with serving(folder) as url:
        files = []
        for part, values in parts.items():
            file = folder / f"PATHS_{part}.txt"
            np.savetxt(file, values, "%d", ", ")
            files.append(Pinned(url, file.name, hashlib.sha256(file.read_bytes()).hexdigest()))
        monkeypatch.setattr(proteins, "FILES", files)
        yield folder


def test_the_count_of_nodes_is_scored_beside_the_networks(upstream, tmp_path):
    proteins.store(tmp_path)
    prepare.prepare(tmp_path, tmp_path)
    train.run(tmp_path, tmp_path, "GCN", "cpu", hidden=4, repeats=2, epochs=2, lr=0.01, batch=8)
    runs = pd.read_csv(tmp_path / "accuracies.csv")
    summary.summarize(tmp_path, [tmp_path], tmp_path, repeats=2)
    table = pd.read_csv(tmp_path / "proteins.csv", index_col="model")
    assert table.loc["count of nodes", "plain"] == 1
    assert table.loc["commonest class", "plain"] == pytest.approx(2 / 3)
    assert table.loc["GCN", "gain"] == pytest.approx((runs["corrected"] - runs["plain"]).mean())


def test_a_changed_file_is_refused(upstream, tmp_path):
    (upstream / "PATHS_graph_labels.txt").write_text("1\n")
    with pytest.raises(InputError, match="SHA-256"):
        proteins.store(tmp_path)
