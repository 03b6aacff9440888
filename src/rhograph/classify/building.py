"""Building an untrained classifier from its recipe."""

from dataclasses import replace
from typing import assert_never

import torch
from scipy import sparse

from rhograph.classify.classifiers import GCN, Classifier
from rhograph.classify.linear_head import GatedLinear, LinearMixedOrder
from rhograph.classify.mixed_order import MixedOrder
from rhograph.classify.names import Network
from rhograph.classify.recipes import Recipe
from rhograph.classify.scaling import scale_features, settled
from rhograph.datasets.dataset import Dataset
from rhograph.nn.gcn import TwoLayerGCN
from rhograph.nn.sparse import CPU


def make_classifier(
    model: Network,
    data: Dataset,
    operator: sparse.csr_array,
    recipe: Recipe,
    seed: int = 0,
    device: torch.device = CPU,
) -> Classifier:
    """Scale the features and build an untrained classifier, as the recipe says."""
    recipe = settled(recipe, data.features)
    features, mean = scale_features(data.features, recipe.features)
    scaled = replace(data, features=features)
    if model == "mixed" and recipe.head == "linear":
        linear = GatedLinear(features.shape[1], len(data.classes), seed).to(device)
        return LinearMixedOrder(linear, operator, scaled, recipe, mean)
    network = TwoLayerGCN(
        inputs=features.shape[1],
        hidden=recipe.hidden,
        outputs=len(data.classes),
        seed=seed,
        input_dropout=recipe.input_dropout,
        dropout=recipe.dropout,
        mean=None if mean is None else torch.tensor(mean, dtype=torch.float32),
    ).to(device)
    match model:
        case "gcn":
            return GCN(network, operator, scaled)
        case "mixed":
            return MixedOrder(network, operator, scaled, recipe)
        case _:
            assert_never(model)
