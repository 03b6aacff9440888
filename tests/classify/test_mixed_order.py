from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import torch
from plain_pyg import MixedOrderNet, consistency_loss
from sklearn.preprocessing import normalize, scale
from small_graphs import random_dataset

from rhograph.classify.building import make_classifier
from rhograph.classify.node_training import train_classifier
from rhograph.classify.recipes import Recipe
from rhograph.nn.layers import seeded
from rhograph.nn.sparse import CPU
from rhograph.nn.training import Schedule
from rhograph.operators.shift import shift_operator

DATA = random_dataset()
OPERATOR = shift_operator(DATA.adjacency)
HEADS = [Recipe(epochs=15, averaging=0.9), Recipe(epochs=15, averaging=0.9, head="linear")]


@pytest.mark.parametrize("changes", [{}, {"restart": 0.3, "balance": 0.5}])
def test_mixed_order_is_the_plain_pyg_model(changes):
    recipe = Recipe("raw", input_dropout=0, dropout=0, node_dropout=0, order=3, **changes)
    ours = make_classifier("mixed", DATA, OPERATOR, recipe, 0, CPU)
    ours.network.second.bias.data[0] = 1.1  # so that some nodes are confident, and some not
    ours.average.load_state_dict(ours.network.state_dict())
    plain = MixedOrderNet(DATA.features.shape[1], 3, recipe).start_from(ours.network)
    inputs = (
        torch.tensor(DATA.features.toarray()).float(),
        torch.tensor(np.array(DATA.adjacency.nonzero())).long(),
    )
    torch.testing.assert_close(ours.logits(), plain(*inputs))
    task = inputs, torch.tensor(DATA.labels), DATA.nodes("train")
    for epoch in 0, 40:
        losses = ours.loss(epoch, seeded(0)), plain.loss(*task, epoch)
        torch.testing.assert_close(*losses)
    assert 0 < (ours.belief.amax(dim=0) > 0.6).sum() < 150
    sum(losses).backward()
    torch.testing.assert_close(ours.network.first.weight.grad, plain.first.weight.grad.T)


def test_the_linear_head_is_its_dense_formula(rng):
    density = rng.uniform(0.2, 5, 150)
    recipe = Recipe("standard", head="linear", walk="random", order=3, restart=0.25, balance=1)
    ours = make_classifier("mixed", DATA, shift_operator(DATA.adjacency, density), recipe)
    ours.network.gain.data = torch.linspace(0, 2, 40)
    ours.average.load_state_dict(ours.network.state_dict())
    walk = shift_operator(DATA.adjacency, density, "rw").toarray()
    mixing = sum(np.linalg.matrix_power(0.75 * walk, hops) for hops in range(4))
    x = scale(normalize(mixing @ scale(DATA.features.toarray()))) * np.linspace(0, 2, 40)
    logits = torch.tensor(x).float() @ ours.network.layer.weight
    torch.testing.assert_close(ours.logits(), logits, rtol=0.01, atol=0.01)

    logs = ours.logits().log_softmax(dim=1)
    training = DATA.nodes("train")
    fitted = -logs[training, DATA.labels[training]].mean()
    expected = fitted + consistency_loss(logs[None], logs.exp(), recipe, 49)
    torch.testing.assert_close(ours.loss(49, None), expected)


@pytest.mark.parametrize("recipe", HEADS)
def test_the_loss_cannot_tell_test_nodes_from_other_unlabelled_ones(recipe):
    recipe = replace(recipe, features="standard", order=1, lr=0.2, consistency=20)
    training_alone = replace(
        DATA,
        labels=np.where(DATA.split == 0, DATA.labels, -1),
        split=np.where(DATA.split == 0, 0, -1),
    )

    def trained(data, recipe):
        model = make_classifier("mixed", data, OPERATOR, recipe)
        model.fit(partial(torch.zeros, 1), Schedule(15, recipe.lr), keep_best=False, seed=0)
        return model.logits()

    assert torch.equal(trained(DATA, recipe), trained(training_alone, recipe))
    assert not torch.equal(trained(DATA, recipe), trained(DATA, replace(recipe, consistency=0)))


@pytest.mark.parametrize("recipe", HEADS)
def test_the_predicting_weights_are_a_running_mean(recipe):
    model = make_classifier("mixed", DATA, OPERATOR, recipe)

    def weights(network):
        return torch.cat([tensor.flatten() for tensor in network.state_dict().values()])

    steps = model.fit(partial(weights, model.network), Schedule(12, 0.1), keep_best=False, seed=0)
    expected = 0.81 * steps[:10].mean(axis=0) + 0.09 * steps[10] + 0.1 * steps[11]
    np.testing.assert_allclose(weights(model.average), expected, atol=1e-5)


@pytest.mark.parametrize("recipe", HEADS)
def test_an_interrupted_training_ends_like_an_unbroken_one(recipe, tmp_path, monkeypatch):
    monkeypatch.setattr("rhograph.nn.training.CHECKPOINT_SECONDS", 0)
    recipe = replace(recipe, features="standard", order=1, lr=0.2, consistency=20)
    run = partial(train_classifier, "mixed", DATA, OPERATOR, recipe, checkpoint=tmp_path / "saved")
    with pytest.raises(StopIteration):
        run(on_epoch=iter(range(4)).__next__)
    resumed = run(on_epoch=iter(range(11)).__next__)
    assert np.array_equal(resumed.probabilities, run(checkpoint=None).probabilities)
