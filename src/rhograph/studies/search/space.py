"""Where the search looks for a recipe of each built-in network."""

from dataclasses import replace
from typing import cast, get_args

import optuna

from rhograph.classify.recipes import Head, Recipe, Walk

LINEAR_DECAY = 100  # the linear head's weight decay, over the one that is drawn

# The first trials: three good guesses for each network. docs/results.md says where they are from.
_GUESSES: dict[str, dict[str, tuple[float | str, ...]]] = {
    "gcn": {
        "hidden": (32, 128, 32),
        "input_dropout": (0.6, 0.6, 0.5),
        "dropout": (0.8, 0.8, 0.5),
        "lr": (0.069, 0.041, 0.057),
        "weight_decay": (1.9e-4, 8.1e-4, 1.5e-3),
    },
    "mixed": {
        "head": ("hidden", "hidden", "linear"),
        "walk": ("symmetric", "symmetric", "random"),
        "order": (6, 4, 10),
        "restart": (0, 0, 0.2),
        "consistency": (0.75, 0.85, 1),
        "temperature": (0.3, 0.2, 0.1),
        "balance": (0, 0, 0.5),
        "dropout": (0.7, 0.4, 0.2),
        "lr": (0.025, 0.04, 0.03),
        "weight_decay": (6e-4, 6e-4, 6e-4),
        "hidden": (64, 32, 32),
        "input_dropout": (0.6, 0.6, 0.5),
        "node_dropout": (0.5, 0.4, 0.5),
    },
}
STARTED = {network: tuple(guesses) for network, guesses in _GUESSES.items()}
STARTS = {
    network: list(zip(*guesses.values(), strict=True)) for network, guesses in _GUESSES.items()
}


def suggest(trial: optuna.Trial, network: str, classes: int) -> Recipe:
    """Draw a point of the search space.

    Parameters
    ----------
    trial : optuna.Trial
        What draws the values.
    network : {"gcn", "mixed"}
        The network.
    classes : int
        The number of classes. Up to three get half the mixed-order model's hidden units.

    Returns
    -------
    Recipe
        Its rates are rounded, so that the config can state them in full.
    """
    recipe = Recipe(
        dropout=_share(trial, "dropout", 0, 0.8),
        lr=_scale(trial, "lr", 0.005, 0.1),
        weight_decay=_scale(trial, "weight_decay", 1e-4, 3e-3),
    )
    if network == "gcn":
        return replace(
            recipe,
            hidden=trial.suggest_categorical("hidden", [16, 32, 64, 128]),
            input_dropout=_share(trial, "input_dropout", 0, 0.8),
        )
    recipe = replace(
        recipe,
        epochs=600,
        patience=200,
        averaging=0.98,
        head=cast(Head, trial.suggest_categorical("head", get_args(Head))),
        walk=cast(Walk, trial.suggest_categorical("walk", get_args(Walk))),
        order=trial.suggest_int("order", 2, 10),
        restart=_share(trial, "restart", 0, 0.4),
        consistency=_scale(trial, "consistency", 0.5, 1.5),
        temperature=_share(trial, "temperature", 0.1, 0.5),
        balance=_share(trial, "balance", 0, 0.6),
    )
    if recipe.head == "linear":
        return replace(recipe, weight_decay=_rounded(LINEAR_DECAY * recipe.weight_decay))
    hidden = trial.suggest_categorical("hidden", [32, 64])
    return replace(
        recipe,
        views=1,  # the running mean of the predictions stands in for a second one
        hidden=hidden if classes > 3 else hidden // 2,
        input_dropout=_share(trial, "input_dropout", 0.3, 0.8),
        node_dropout=_share(trial, "node_dropout", 0.2, 0.7),
    )


def _scale(trial: optuna.Trial, name: str, low: float, high: float) -> float:
    return _rounded(trial.suggest_float(name, low, high, log=True))


def _share(trial: optuna.Trial, name: str, low: float, high: float) -> float:
    return round(float(trial.suggest_float(name, low, high, step=0.1)), 1)


def _rounded(value: float) -> float:
    return float(f"{value:.2g}")
