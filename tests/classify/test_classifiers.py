import json
import warnings
from dataclasses import replace

import numpy as np
import pytest
import torch
from optuna.trial import FixedTrial
from sklearn.preprocessing import scale
from small_graphs import random_dataset

from rhograph.classify.node_training import train_classifier
from rhograph.classify.recipes import Recipe
from rhograph.classify.scaling import scale_features
from rhograph.nn.dropout import dropped, dropped_matrix
from rhograph.nn.layers import seeded
from rhograph.nn.sparse import SparseMatrix
from rhograph.operators.shift import shift_operator
from rhograph.studies.candidates import train as candidates
from rhograph.studies.search import run as search

DATA = random_dataset()
OPERATOR = shift_operator(DATA.adjacency)


def test_dropout_is_unbiased_and_its_gradient_uses_the_same_mask():
    kept = dropped(torch.ones(200_000), 0.3, seeded(0))
    assert (kept.mean().item(), (kept == 0).float().mean().item()) == pytest.approx(
        (1, 0.3), abs=0.01
    )
    matrix = dropped_matrix(SparseMatrix(DATA.features, dtype=torch.float64), 0.5, seeded(0))
    assert torch.autograd.gradcheck(matrix.__matmul__, torch.ones(40, 1).double().requires_grad_())


def test_standardised_features_are_scikit_learns():
    scaled, mean = scale_features(DATA.features, "standard")
    np.testing.assert_allclose(
        (scaled.toarray() - mean) * 40**0.5, scale(DATA.features.toarray()), atol=1e-5
    )


@pytest.mark.parametrize("model", ["gcn", "mixed"])
def test_test_labels_have_no_effect(model):
    other = replace(DATA, labels=np.where(DATA.split == 2, (DATA.labels + 1) % 3, DATA.labels))
    one, two = (
        train_classifier(model, data, OPERATOR, Recipe(epochs=15)) for data in (DATA, other)
    )
    assert np.array_equal(one.probabilities, two.probabilities)


def test_an_interrupted_search_ends_like_an_unbroken_one(tmp_path, monkeypatch):
    DATA.save(tmp_path)
    calls = []

    def brief(network, data, operator, recipe, *rest):
        calls.append(recipe)
        if len(calls) == 8:
            raise KeyboardInterrupt
        return train_classifier(network, data, operator, replace(recipe, epochs=3), *rest)

    def run(checkpoints):
        search.search(tmp_path, tmp_path, None, "gcn", 10, "cpu", tmp_path / checkpoints)
        return json.loads((tmp_path / "search.json").read_text())

    monkeypatch.setattr(search, "train_classifier", brief)
    with pytest.raises(KeyboardInterrupt):
        run("broken")
    resumed, total = run("broken"), len(calls)
    assert resumed == run("unbroken")
    assert total == len(calls) - total + 1


def test_a_redrawn_split_keeps_its_counts_and_has_no_test_labels(rng):
    other = candidates.redrawn(DATA, rng)
    assert (other.labels[DATA.nodes("test")] == -1).all()
    assert set(other.nodes("train")) != set(DATA.nodes("train"))
    for split in "train", "validation":
        assert sorted(other.labels[other.nodes(split)]) == sorted(DATA.labels[DATA.nodes(split)])


def test_every_network_has_as_many_starting_points_and_all_can_be_searched():
    assert len({len(starts) for starts in search.STARTS.values()}) == 1
    for network, starts in search.STARTS.items():
        for start in starts:
            settings = dict(zip(search.STARTED[network], start, strict=True))
            with warnings.catch_warnings(action="error"):  # Optuna warns of a value out of range
                recipe = search.suggest(FixedTrial(settings), network, 7)
            if recipe.head == "linear":
                settings["weight_decay"] = pytest.approx(100 * settings["weight_decay"])
                del settings["hidden"]
            assert {name: getattr(recipe, name) for name in settings} == settings
