"""``classify`` on a split that the user gives."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

N = 90
LABELS = np.arange(N) // 45
PARTS = np.array([np.arange(N) % 3, (np.arange(N) + 1) % 3])
LINE = "classify g.npz --model propagation --out out.csv"


def save(labels=LABELS):
    edges = np.array(nx.planted_partition_graph(2, 45, 0.15, 0.06, seed=0).edges)
    masks = {f"{name}_masks": code == PARTS for code, name in enumerate(["train", "val", "test"])}
    np.savez("g.npz", edges=edges, node_labels=labels, **masks)


def table(names):
    return "node,split\n" + "".join(f"{node},{names[part]}\n" for node, part in enumerate(PARTS[1]))


def written():
    return pd.read_csv("out.csv", index_col="node").sort_index()


def test_the_printed_scores_are_those_of_the_written_test_nodes(run):
    save()
    printed = run(f"{LINE} --split-number 1")
    is_test = PARTS[1] == 2
    found = written()[is_test]
    accuracy = np.mean(found["label"] == LABELS[is_test])
    positive = np.where(found["label"] == 1, found["confidence"], 1 - found["confidence"])
    assert f"on 30 nodes: propagation {accuracy:.3f}" in printed.out
    auc = float(printed.out.split()[-1])
    assert auc == pytest.approx(roc_auc_score(LABELS[is_test], positive), abs=0.005)
    assert "not used" not in printed.err
    assert (written()["confidence"][~is_test] == 1).all()


def test_a_table_gives_the_same_and_test_labels_change_nothing(run):
    save()
    run(f"{LINE} --split-number 1")
    first = written()
    save(np.where(PARTS[1] == 2, 1 - LABELS, LABELS))
    run(f"{LINE} --split s.csv", **{"s.csv": table(["train", "val", "test"])})
    pd.testing.assert_frame_equal(written(), first)


def test_what_is_not_taken_as_given_is_said(run):
    save()
    assert "its own splits are not used" in run(LINE).err
    printed = run(f"{LINE} --split s.csv", **{"s.csv": table(["train", "train", "test"])})
    assert "a fifth of the train split" in printed.err
    assert "on 30 nodes" in printed.out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--split-number 2", "has 0 to 1"),
        ("--split-number 0 --split s.csv", "not both"),
        ("--split s.csv", "no node of the train split"),
    ],
)
def test_a_bad_split_is_refused(run, options, message):
    save()
    assert message in run(f"{LINE} {options}", 1, **{"s.csv": table(["val", "val", "test"])}).err
