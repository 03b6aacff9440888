"""Training CNet-1 to CNet-4 and their controls on one data set with one seed."""

import csv
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn.functional import one_hot

from rhograph._types import Array
from rhograph.classify.scaling import scaled_matrix
from rhograph.datasets.dataset import SPLITS, Dataset
from rhograph.nn.cnet import CNet
from rhograph.nn.cnet_pass import SharedPass
from rhograph.nn.device import pick_device
from rhograph.nn.pnet import PNet
from rhograph.nn.training import Gradients, Schedule, fit
from rhograph.operators.shift import shift_operator

METRICS = [f"{split}_{metric}" for metric in ("loss", "accuracy") for split in SPLITS]


def operators(adjacency: sparse.csr_array, density: Array) -> dict[str, sparse.csr_array]:
    """Each model's operator. Its size is its mean row sum.

    The ``scaled`` controls have CNet-4's size and no PNet; ``cnet4_unit`` has PNet and size 1.
    """
    n = adjacency.shape[0]
    gcn = shift_operator(adjacency)
    column = shift_operator(adjacency, normalization="col")
    learned = n * shift_operator(adjacency, density, "none")
    return {
        "cnet1": gcn,
        "cnet2": column,
        "cnet3": shift_operator(adjacency, normalization="none"),
        "cnet4": learned,
        "cnet1_scaled": gcn * (learned.sum() / gcn.sum()),
        "cnet2_scaled": column * (learned.sum() / column.sum()),
        "cnet4_unit": learned * (n / learned.sum()),
    }


def make_model(name: str, data: Dataset, hidden: int, seed: int) -> CNet:
    """CNet-3 gives up hidden channels to pay for its diagonal; it keeps at least one."""
    nodes, inputs = data.features.shape
    outputs = len(data.classes)
    if name != "cnet3":
        return CNet(inputs, hidden, outputs, seed=seed)
    narrower = max(1, int(hidden - nodes / (inputs + outputs + 2)))
    return CNet(inputs, narrower, outputs, nodes, seed)


def learning_curves(
    model: CNet,
    operator: sparse.csr_array,
    data: Dataset,
    schedule: Schedule,
    checkpoint: Path | None = None,
) -> Array:
    """Train ``model`` where it is, and return ``METRICS`` after each epoch."""
    curves = _Curves(model, operator, data)
    return fit(model, curves.steps, curves.scores, schedule, keep_best=False, checkpoint=checkpoint)


class _Curves:
    """The metrics of an epoch, and the next step's gradient from the same logits."""

    def __init__(self, model: CNet, operator: sparse.csr_array, data: Dataset) -> None:
        weight = model.first.weight
        splits = [data.nodes(split) for split in SPLITS]
        self.shared = SharedPass(model, operator, data.features, splits[0], np.hstack(splits[1:]))
        self.labels = torch.as_tensor(data.labels[np.hstack(splits)], device=weight.device)[None]
        self.targets = one_hot(self.labels[0, : len(splits[0])], len(data.classes)).T.to(weight)
        self.in_split = torch.block_diag(*[weight.new_ones(len(nodes), 1) for nodes in splits])
        self.sizes = self.in_split.sum(dim=0)

    def scores(self) -> Tensor:
        logits = self.shared.logits()
        self.logs = logits.log_softmax(dim=0)
        loss = self.logs.gather(0, self.labels).neg_()
        correct = logits.max(dim=0, keepdim=True).indices.eq_(self.labels).to(loss)
        return (torch.cat([loss, correct]) @ self.in_split / self.sizes).ravel()

    def steps(self, epoch: int) -> list[Gradients]:
        """The mean cross-entropy's gradient at a logit is (probability − target) / nodes."""
        nodes = self.targets.shape[1]
        of_logits = self.logs[:, :nodes].exp().sub_(self.targets).div_(nodes)
        return [self.shared.gradients(of_logits)]


def train(
    out: Path,
    dataset: Path,
    pnet: Path,
    hidden: int,
    normalize_features: bool,
    seed: int,
    device: str,
    epochs: int,
    lr: float,
    decay: float,
    weight_decay: float,
    checkpoints: Path | None = None,
) -> None:
    """Store every model's curves. One seed gives them all the same initial weights."""
    where = pick_device(device)
    schedule = Schedule(epochs, lr, decay, weight_decay)
    data = Dataset.load(dataset)
    if normalize_features:
        data = replace(data, features=scaled_matrix(data.features))
    density = PNet.load(pnet / "pnet.safetensors").estimate(data.adjacency)
    with (out / "curves.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["model", "seed", "epoch", *METRICS])
        for name, operator in operators(data.adjacency, density).items():
            model = make_model(name, data, hidden, seed).to(where)
            checkpoint = checkpoints / name if checkpoints else None
            curves = learning_curves(model, operator, data, schedule, checkpoint)
            writer.writerows([name, seed, epoch, *row] for epoch, row in enumerate(curves, 1))
