import csv
import json
import subprocess
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
from scipy import sparse

import rhograph as rg
from rhograph.cli.main import app


def rows(path="out.csv"):
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def test_help_has_examples_and_imports_nothing_heavy(run):
    for command in app.registered_commands:
        name = command.callback.__name__
        assert f"rhograph {name} " in run(f"{name} --help").out.partition("Examples:")[2]
    code = "import sys, rhograph.cli.main; sys.exit('numpy' in sys.modules)"
    assert subprocess.call([sys.executable, "-c", code]) == 0


def test_info(run):
    report = json.loads(run("info g --labels t --json", g="a b\nb b\nb z", t="a x\nc y").out)
    expected = {"nodes": 4, "edges": 2, "isolated": 1, "components": 2, "missing_from_labels": 2}
    assert expected.items() <= report.items()


def test_ids_are_written_back_exactly(run):
    run("density g --out out.csv", g='007,NA\n7,null\n"a, ""b""",-3\n@ann,"#tag"')
    ids = ["node", "007", "NA", "7", "null", 'a, "b"', "-3", "@ann", "#tag"]
    assert [row[0] for row in rows()] == ids
    assert Path("out.csv").read_text().startswith("node,density\n007,")


def test_an_id_never_becomes_a_formula_and_still_reads_back(run):
    run("density g --method degree --out rho.csv", g="=1+1,b\nb,@SUM(A1)")
    assert [row[0] for row in rows("rho.csv")[1:]] == ["'=1+1", "b", "'@SUM(A1)"]
    run("operator g --density rho.csv --out one.csv")
    run("operator g --out other.csv")
    assert rows("one.csv") == rows("other.csv")


def test_a_self_loop_is_added_once(run):
    run("operator g --out out.csv", g="a a\na b")
    assert [float(row[2]) for row in rows()[1:]] == pytest.approx([0.5] * 4)


def test_the_operator_in_each_format(run):
    for suffix in "npz", "mtx":
        run(
            f"operator g --normalization col --laplacian --out out.{suffix}", g="a b\nb c\nc a\nc d"
        )
    graph = rg.read_graph("g").adjacency
    expected = rg.laplacian(graph, graph.sum(axis=1) + 1, "col").toarray()
    np.testing.assert_allclose(sparse.load_npz("out.npz").toarray(), expected)
    np.testing.assert_allclose(scipy.io.mmread("out.mtx", spmatrix=False).toarray(), expected)
    assert list(np.load("out.npz")["nodes"]) == list("abcd")


def test_sample_then_density_beats_degree(run):
    run("sample -n 3000 --family waves --out g.csv --truth truth.csv")
    truth, errors = pd.read_csv("truth.csv", index_col="node")["density"], []
    for method in "learned", "degree":
        run(f"density g.csv --method {method} --out out.csv")
        found = pd.read_csv("out.csv", index_col="node")["density"]
        errors.append(rg.density_error(found[truth.index], truth))
    assert errors[0] < 0.6 * errors[1]


def test_two_triangles_and_a_lone_node(run):
    run("cluster g -k 3 --out out.csv", g="a b\nb c\nc a\nx y\ny z\nz x\nq q")
    assert [row[1] for row in rows()] == ["cluster", *"0001112"]


def test_classify_without_features_and_with_a_one_member_class(run):
    graph = nx.planted_partition_graph(3, 50, 0.2, 0.005, seed=0)
    nx.write_edgelist(graph, "g", data=False)
    labels = "".join(f"{node},{'abc'[node // 50]}\n" for node in range(0, 150, 3)) + "1,rare\n"
    assert "plain GCN" in run("classify g --labels t --out out.csv", t=labels).out
    found = pd.read_csv("out.csv", index_col="node").sort_index()
    assert np.mean(found["label"] == np.repeat(list("abc"), 50)) > 0.9
    assert found.loc[1, "label"] == "rare"
    assert found["confidence"].between(0.25, 1).all()


def test_classify_with_one_label_a_class(run):
    printed = run(
        "classify g --labels t --out out.csv", g="a b\nb c\nx y\ny z", t="a left\nz right"
    )
    assert "not measured" in printed.out
    assert [row[1] for row in rows()[1:]] == ["left"] * 3 + ["right"] * 3


def test_classify_notices_when_the_graph_does_not_help(run, real_graphs):
    words = (
        run(f"classify {real_graphs}/linqs-webkb-cornell --out out.csv")
        .out.replace(",", "")
        .split()
    )
    assert not {"gcn", "mixed"} & set(words[-5].split("+"))
    assert float(words[-4]) > float(words[-1]) + 0.1


def test_stability_against_a_second_file(run):
    line = "stability g --against h --filter 0,1 --normalization none --out out.csv"
    assert run(line, g="a b\nb c", h="c d\nb c\nb a").out == "operator-norm bound: 2\n"
    assert rows()[1:] == [["a", "0"], ["b", "0"], ["c", "2"], ["d", "2"]]


@pytest.mark.parametrize("line", ["density g", "cluster g -k 2", "stability g", "sample -n 60"])
def test_plots(run, line):
    run(f"{line} --out out.csv --plot new/p.png", g="a b\nb c\nc $d_{\nc e")
    assert Path("new/p.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("density bad --out old.csv", "bad, line 2"),
        ("density none --out old.csv", "none: No such file"),
        ("density g --out g", "is an input"),
        ("density g --out .", "not a regular file"),
        ("density g --out new.xlsx", "end its name in .csv"),
        ("density g --out old.csv --plot p.doc", "cannot draw"),
        ("density g --out old.csv --plot g/p.png", "check the path"),
        ("cluster g -k 9 --out old.csv", "9 clusters need as many nodes"),
        ("classify g --out old.csv", "--labels"),
        ("operator g --density dgree --out old.csv", "give degree, learned"),
        ("stability g --filter x --out old.csv", "give numbers"),
        ("sample -n 1000000000000 --out old.csv", "above the limit"),
        ("sample --space moon --out old.csv", "choose from circle"),
        ("density g --out old.csv --methd x", "No such option"),
    ],
)
def test_bad_input_is_one_line_and_changes_no_file(run, line, message):
    files = {"g": "a b\n", "bad": "a b 1\nb c -2\n", "old.csv": "precious"}
    error = run(line, 2 if "option" in message else 1, **files).err
    assert message in error
    assert error.count("\n") == 1
    assert {path.name: path.read_text() for path in Path().iterdir()} == files
