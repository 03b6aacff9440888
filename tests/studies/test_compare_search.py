"""The jobs of `compare`: its search, the winners' way to the table, and resuming."""

import json
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest

from rhograph.classify import builtin
from rhograph.classify.any_model import train_model
from rhograph.classify.node_training import train_classifier
from rhograph.classify.recipes import Recipe
from rhograph.datasets.dataset import Dataset
from rhograph.datasets.extras import OWN_SPLITS, drawn_splits
from rhograph.errors import InputError
from rhograph.operators.shift import shift_operator
from rhograph.pipeline.config import validate
from rhograph.studies.compare import search_summary
from rhograph.studies.compare.density import estimate
from rhograph.studies.compare.entrant import Entrant
from rhograph.studies.compare.search import search
from rhograph.studies.compare.summary import summarize
from rhograph.studies.compare.train import train
from rhograph.studies.search.loop import find_best

SPACE = {
    "params": {"hidden_channels": {"low": 2, "high": 9, "whole": True}, "act": ["relu", "tanh"]},
    "training": {"lr": {"low": 0.001, "high": 0.1, "log": True}},
}


@pytest.fixture(scope="module")
def two_splits(job, small_dataset):
    data = Dataset.load(small_dataset)
    folder = job(data.save)
    np.save(folder / OWN_SPLITS, drawn_splits(data.labels, repeats=2))
    estimate(folder, folder, "toy", "degree")
    return folder


def arguments(folder, call, **model):
    """What the rules give to both jobs, and the model's space."""
    config = validate({"models": {"a": {"call": call, **model}}, "compare": {"epochs": 3}})
    model = config.models["a"]
    given = {"dataset": folder, "density": folder, "files": [], "name": "a", "dataset_name": "toy"}
    given |= {"function": call, "keywords": model.keywords, "metric": "auc", "device": "cpu"}
    return given | {"training": config.compare.training_of(model)}, model.search.params()


def searched(job, given, space, folder):
    options = {"space": space, "trials": 2, **given}
    return [
        job(search, correction=correction, checkpoints=folder / correction, **options)
        for correction in ("none", "density")
    ]


def test_each_splits_winner_is_what_compare_trains(job, two_splits, tmp_path, monkeypatch):
    call = "torch_geometric.nn:GCN"
    given, space = arguments(two_splits, call, params={"num_layers": 1}, search=SPACE)
    searches = searched(job, given, space, tmp_path)
    plain, corrected = [json.loads((folder / "search.json").read_text()) for folder in searches]
    assert [len(found["trainings"]) for found in plain + corrected] == [6] * 4
    assert plain[0]["trainings"].keys() == corrected[0]["trainings"].keys()
    assert plain[0]["trainings"] != plain[1]["trainings"]

    table = pd.read_csv(job(search_summary.summarize, ["toy"], searches) / "compare_search.csv")
    assert list(table["split"]) == [0, 1, 0, 1]
    assert f"lr: {corrected[1]['choice']['training']['lr']}" in table["settings"][3]

    trained = {}
    real = Entrant.train

    def watched(entrant, split, correction, seed, choice, checkpoint):
        trained[correction, split] = choice
        return real(entrant, split, correction, seed, choice, checkpoint)

    monkeypatch.setattr(Entrant, "train", watched)
    run = partial(job, train, searches=searches, seed=0, checkpoints=tmp_path / "train", **given)
    first = run()
    assert trained == {
        (row["correction"], row["split"]): row["choice"] for row in plain + corrected
    }
    trained.clear()
    assert (run() / "runs.csv").read_text() == (first / "runs.csv").read_text()
    assert not trained  # it resumed from what the first attempt left


@pytest.mark.parametrize("space", [{}, {"training": SPACE["training"]}])
def test_an_mlp_has_no_corrected_row(job, two_splits, tmp_path, space):
    call = "torch_geometric.nn:MLP"
    given, axes = arguments(two_splits, call, params={"num_layers": 1}, search=space)
    searches = searched(job, given, axes, tmp_path) if space else []
    run = job(train, searches=searches, seed=0, checkpoints=tmp_path, **given)
    out = job(summarize, ["toy"], [run])
    table = pd.read_csv(out / "compare.csv")
    assert table[["correction", "runs"]].to_numpy().tolist() == [["none", 2]]
    assert "no corrected row" in (out / "notes.txt").read_text()


@pytest.mark.parametrize("network", ["gcn", "mixed"])
def test_a_built_in_model_is_the_same_by_either_door(small_dataset, network):
    data = Dataset.load(small_dataset)
    density = np.linspace(1, 3, len(data.labels))
    recipe = replace(Recipe(), hidden=8, lr=0.03, epochs=5)
    direct = train_classifier(network, data, shift_operator(data.adjacency, density), recipe, 3)
    build = partial(getattr(builtin, network), hidden=8, lr=0.03)
    called = train_model(build, data, density, {"lr": 0.5, "epochs": 5, "batch": 2}, 3)
    assert np.array_equal(called.probabilities, direct.probabilities)


def test_a_broken_search_ends_like_an_unbroken_one(tmp_path):
    trained = []

    def score(x, seed, limit=None):
        if len(trained) == limit:
            raise KeyboardInterrupt
        trained.append(x)
        return np.nan if x > 0.9 else (x - 0.3) ** 2 + seed / 1e6

    def find(log, **options):
        return find_best(
            lambda trial: trial.suggest_float("x", 0, 1), partial(score, **options), 12, log
        )

    with pytest.raises(KeyboardInterrupt):
        find(tmp_path / "broken", limit=8)
    resumed = find(tmp_path / "broken")
    assert len(trained) == 12 + 3 * 2
    assert resumed == find(tmp_path / "whole")
    assert resumed.winner == min(trained, key=lambda x: abs(x - 0.3))


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ({"params": {"a": 1}, "search": {"params": {"a": [1, 2]}}}, "a is in more than one"),
        ({"search": {"params": {"a": {"low": 2, "high": 1}}}}, "low must be below high"),
        ({"search": {"params": {"a": {"low": 0, "high": 1, "log": True}}}}, "low above 0"),
        ({"search": {"training": {"rate": [1]}}}, "no key rate"),
        ({"search": {"training": {"lr": [0.1, -1]}}}, "lr is -1"),
        ({"search": {"training": {"epochs": {"low": 1, "high": 9}}}}, "whole: true"),
        ({"call": "rhograph.classify.builtin:gcn", "params": {"width": 2}}, "no key width"),
        ({"call": "rhograph.classify.builtin:gcn", "params": {"dropout": 1}}, "dropout is 1"),
    ],
)
def test_a_mistake_in_a_model_stops_before_any_job(model, message):
    with pytest.raises(InputError, match=message):
        validate({"models": {"a": {"call": "a:B"} | model}})
