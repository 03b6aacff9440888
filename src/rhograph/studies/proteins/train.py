"""Train one of PyG's models on each split, without and with correction."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from torch_geometric.nn import GAT, GCN, GraphSAGE

from rhograph.classify.any_model import train_model
from rhograph.datasets.extras import drawn_splits
from rhograph.datasets.graph_set import GraphSet
from rhograph.errors import InputError
from rhograph.nn.device import pick_device

MODELS = {"GCN": GCN, "GraphSAGE": GraphSAGE, "GAT": GAT}


def run(
    out: Path, graphs: Path, model: str, device: str, hidden: int, repeats: int, **training: float
) -> None:
    """Store both test accuracies of each split, whose number is also the seed."""
    data = GraphSet.load(graphs)
    densities = {"plain": None, "corrected": np.load(graphs / "density.npy")}
    build = partial(MODELS[model], hidden_channels=hidden, num_layers=2)
    rows = []
    for seed, split in enumerate(drawn_splits(data.labels, repeats=repeats)):
        task = replace(data, split=split)
        row = {"model": model, "split": seed}
        for name, density in densities.items():
            trained = train_model(build, task, density, training, seed, pick_device(device))
            if np.isnan(trained.score):
                raise InputError(f"{model} diverged; lower proteins.lr")
            row[name] = trained.accuracy(task, "test")
        rows.append(row)
    pd.DataFrame(rows).to_csv(out / "accuracies.csv", index=False)
