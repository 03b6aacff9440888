"""Training whatever a model's call gives, on nodes or on graphs."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import torch

from rhograph._types import Array
from rhograph.classify.builtin import BuiltIn
from rhograph.classify.node_training import Trained, train, train_classifier
from rhograph.classify.recipes import Recipe
from rhograph.classify.seeding import seed_everything
from rhograph.datasets.dataset import Dataset
from rhograph.datasets.graph_set import GraphSet
from rhograph.errors import InputError
from rhograph.nn.sparse import CPU
from rhograph.nn.training import Schedule
from rhograph.operators.shift import shift_operator

BATCH = 32  # graphs


def train_model(
    build: Callable[..., object],
    data: Dataset | GraphSet,
    density: Array | None,
    training: Mapping[str, Any],
    seed: int = 0,
    device: torch.device = CPU,
    metric: str = "accuracy",
    checkpoint: Path | None = None,
) -> Trained:
    """Build a model and train it, keeping the epoch that is best on the validation split.

    Parameters
    ----------
    build : callable
        Called with ``in_channels`` and ``out_channels``. It gives a torch module or a ``BuiltIn``.
    data : Dataset or GraphSet
        The task. Test labels are never read.
    density : Array or None
        ρ at each node, or None for no correction.
    training : mapping
        ``epochs``, ``patience``, ``lr``, ``weight_decay`` and the graphs in a ``batch``. A
        built-in model's own fields go before these.
    seed : int
        For the first weights, the dropout and the batches, whatever the density.
    device : torch.device
        Where to train.
    metric : {"accuracy", "auc"}
        What the epoch is chosen by.
    checkpoint : Path, optional
        A file to save the training in as it goes, and to resume from.

    Returns
    -------
    Trained
        The predictions for every node or graph, the epoch and its score.
    """
    seed_everything(seed)
    model = build(in_channels=data.features.shape[1], out_channels=len(data.classes))
    schedule = dict(training)
    batch = schedule.pop("batch", BATCH)
    if isinstance(model, BuiltIn):
        if isinstance(data, GraphSet):
            raise InputError("the built-in models classify nodes, but these graphs have the labels")
        recipe = Recipe(**schedule | model.changes)
        operator = shift_operator(data.adjacency, density)
        return train_classifier(
            model.network, data, operator, recipe, seed, device, checkpoint, metric=metric
        )
    if not isinstance(model, torch.nn.Module):
        raise InputError(f"its call must give a torch.nn.Module, but gave {type(model).__name__}")

    from rhograph.classify.pyg_classifiers import GraphClassifier, NodeClassifier  # PyG is slow

    model.to(device)
    classifier: GraphClassifier | NodeClassifier
    if isinstance(data, GraphSet):
        classifier = GraphClassifier(model, data, density, device, batch)
    else:
        classifier = NodeClassifier(model, data, density, device)
    return train(classifier, Schedule(**schedule), seed, checkpoint, metric=metric)
