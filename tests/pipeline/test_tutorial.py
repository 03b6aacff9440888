"""The tutorial, from its own text, in a folder that has no Snakefile."""

import json
import re

import pandas as pd
from own_folder import OwnFolder
from project import REPOSITORY

SMALL = ("--config", "seeds=1", "compare.epochs=3", "device=cpu")


def test_from_a_model_in_a_file_to_a_table(tmp_path):
    folder = OwnFolder(tmp_path)
    page = (REPOSITORY / "docs" / "tutorial.md").read_text("utf-8")
    for name, text in re.findall(r"^`([\w.]+)`:\n\n```\w+\n(.*?)^```", page, re.M | re.S):
        folder.write(name, text)

    assert folder.run("compare", *SMALL).count("train_compare") == 2
    table = pd.read_csv(tmp_path / "results/tables/compare.csv")
    assert list(table["model"]) == ["mine", "mine", "sage", "sage"]
    assert list(table["correction"]) == ["none", "density"] * 2
    assert set(table["density"]) == {"arcs"}
    assert set(table["runs"]) == {1}
    assert (tmp_path / "results/tables/compare.tex").exists()
    assert (tmp_path / "results/figures/compare.pdf").exists()

    stored = folder.records()
    folder.replace("my_models.py", ".relu()", ".rleu()")
    output = folder.call("run", "table_compare", "--cores", 1, *SMALL, fails=True)
    assert "the model mine, on square: AttributeError" in output
    assert re.search(r'my_models.py", line \d+, in forward', output)
    assert folder.records() == stored

    folder.replace("my_models.py", ".rleu()", ".tanh()")
    assert folder.run("table_compare", *SMALL) == ["summarize_compare", "table", "train_compare"]
    assert len(list(folder.store.glob("train_compare/*-mine-*"))) == 2


def test_a_search_on_a_tu_folder_reaches_the_table(tmp_path):
    folder = OwnFolder(tmp_path)
    folder.write("toy/T_A.txt", "".join(f"{node}, {node + 1}\n" for node in range(1, 40, 2)))
    folder.write("toy/T_graph_indicator.txt", "".join(f"{1 + n // 2}\n" for n in range(40)))
    folder.write("toy/T_graph_labels.txt", "1\n2\n" * 10)
    sage = {
        "call": "torch_geometric.nn:GraphSAGE",
        "params": {"num_layers": 1},
        "search": {"params": {"hidden_channels": [3, 4]}},
    }
    toy = {"name": "toy", "graph": "toy", "split": {"repeats": 2}}
    config = {"datasets": [toy], "models": {"sage": sage}, "search": {"trials": 1}}
    folder.write("config.yaml", json.dumps(config))

    assert folder.run("table_compare", "table_compare_search", *SMALL).count("search_compare") == 2
    assert list(pd.read_csv(tmp_path / "results/tables/compare.csv")["runs"]) == [2, 2]
    winners = pd.read_csv(tmp_path / "results/tables/compare_search.csv")
    assert list(winners["correction"]) == ["none", "none", "density", "density"]
