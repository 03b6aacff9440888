"""A network on summaries of each node's surroundings, which are computed once."""

from collections.abc import Iterator

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn.functional import cross_entropy

from rhograph._types import Array
from rhograph.classify import neighborhood
from rhograph.classify.classifiers import Trainable
from rhograph.classify.reduction import narrowed
from rhograph.datasets.dataset import Dataset
from rhograph.nn.dropout import dropped
from rhograph.nn.gcn import TwoLayerGCN
from rhograph.nn.training import Schedule

SCHEDULE = Schedule(epochs=20, lr=0.01, decay=0.88, weight_decay=1e-4)
HIDDEN = 128
DROPOUT = 0.3
BATCH = 512  # nodes
STEPS = (8, 64)  # the fewest and the most in an epoch
WIDEST = 256  # features; of more, this many components are kept


class SummaryNetwork(Trainable):
    """An MLP on a node's features, their means one and two steps away, and the labels there.

    The graph is read once, as in SIGN (Frasca et al. 2020), so a step costs the same on any graph.
    """

    network: TwoLayerGCN

    def __init__(
        self, data: Dataset, operator: sparse.csr_array, seed: int, device: torch.device
    ) -> None:
        table = _summaries(data, operator)
        network = TwoLayerGCN(table.shape[1], HIDDEN, len(data.classes), seed, dropout=DROPOUT)
        super().__init__(network.to(device), data)
        self.table = torch.as_tensor(table, device=device)
        self.training_nodes = torch.as_tensor(data.nodes("train"), device=device)
        self.validation_rows = self.table[data.nodes("validation")]

    def losses(self, epoch: int, noise: torch.Generator | None) -> Iterator[Tensor]:
        count = len(self.training_nodes)
        steps = np.clip(count // BATCH, *STEPS)
        size = (steps, min(count, BATCH))
        for batch in torch.randint(count, size, generator=noise, device=self.device):
            rows = self.table.index_select(0, self.training_nodes[batch])
            yield cross_entropy(self._logits_of(rows, noise), self.training_labels[batch])

    def validation_logits(self) -> Tensor:
        return self._logits_of(self.validation_rows)

    def logits(self) -> Tensor:
        return self._logits_of(self.table)

    def _logits_of(self, rows: Tensor, noise: torch.Generator | None = None) -> Tensor:
        hidden = self.network.first(rows).relu_()
        return self.network.second(dropped(hidden, DROPOUT, noise))


def _summaries(data: Dataset, operator: sparse.csr_array) -> Array:
    """One row a node, in which each kind of summary has a length of about 1."""
    mean = neighborhood.neighbor_mean(operator)
    own = narrowed(data.features, WIDEST, WIDEST)
    near = mean @ own
    far = mean @ near
    degrees = np.diff(mean.indptr)[:, None]
    blocks = [_of_unit_length(block) for block in (own, near, far, np.log1p(degrees))]
    return np.hstack([*blocks, neighborhood.label_shares(data, mean)], dtype=np.float32)


def _of_unit_length(block: Array) -> Array:
    """Centre the columns, and give the rows a mean squared length of 1, unless all are alike."""
    centred = block - block.mean(axis=0, dtype=float).astype(block.dtype)
    length = np.linalg.norm(centred) / np.sqrt(len(block))
    return centred / max(length, 1e-3)
