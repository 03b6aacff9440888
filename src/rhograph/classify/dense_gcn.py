"""The two-layer GCN on dense features, in batches."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn.functional import cross_entropy

from rhograph._types import Array
from rhograph.classify.classifiers import Trainable
from rhograph.classify.reduction import dense_table
from rhograph.datasets.dataset import Dataset
from rhograph.nn.dropout import dropped
from rhograph.nn.gcn import TwoLayerGCN
from rhograph.nn.sparse import SparseMatrix
from rhograph.nn.training import Schedule

SCHEDULE = Schedule(epochs=25, lr=0.03, decay=0.92, weight_decay=2e-4)
STEPS = 10  # in an epoch
BATCH = 1024  # training nodes, at most
HIDDEN = 64
DROPOUT = 0.5


@dataclass(frozen=True)
class _Batch:
    """Some nodes' labels, their neighbours, and the operator from those neighbours to them."""

    labels: Tensor
    neighbors: Tensor
    hop: SparseMatrix


class DenseGCN(Trainable):
    """T·ReLU(T·X·W₁ + b₁)·W₂ + b₂ for measurements, from which no input is dropped.

    So T·X is computed once, and a step reads only the neighbours of its batch.
    """

    network: TwoLayerGCN

    def __init__(
        self, data: Dataset, operator: sparse.csr_array, seed: int, device: torch.device
    ) -> None:
        network = TwoLayerGCN(data.features.shape[1], HIDDEN, len(data.classes), seed)
        super().__init__(network.to(device), data)
        self.operator = operator
        self.hop = SparseMatrix(operator, device)
        self.smoothed = self.hop @ torch.as_tensor(dense_table(data.features), device=device)
        training = np.random.default_rng(seed).permutation(data.nodes("train"))
        parts = np.array_split(training, math.ceil(len(training) / BATCH))
        self.batches = [self._batch(nodes) for nodes in parts[: SCHEDULE.epochs * STEPS]]
        self.validation = self._batch(data.nodes("validation"))
        self.validation_rows = self.smoothed[self.validation.neighbors]

    def losses(self, epoch: int, noise: torch.Generator | None) -> Iterator[Tensor]:
        for step in range(epoch * STEPS, (epoch + 1) * STEPS):
            batch = self.batches[step % len(self.batches)]
            rows = self.smoothed.index_select(0, batch.neighbors)
            yield cross_entropy(self._logits_of(rows, batch.hop, noise), batch.labels)

    def validation_logits(self) -> Tensor:
        return self._logits_of(self.validation_rows, self.validation.hop)

    def logits(self) -> Tensor:
        return self._logits_of(self.smoothed, self.hop)

    def _logits_of(
        self, rows: Tensor, hop: SparseMatrix, noise: torch.Generator | None = None
    ) -> Tensor:
        hidden = dropped(self.network.first(rows).relu_(), DROPOUT, noise)
        return self.network.second(hop @ hidden)

    def _batch(self, nodes: Array) -> _Batch:
        rows = self.operator[nodes]
        neighbors, columns = np.unique(rows.indices, return_inverse=True)
        hop = sparse.csr_array((rows.data, columns, rows.indptr), (len(nodes), len(neighbors)))
        on_device = torch.as_tensor(neighbors, device=self.device)
        return _Batch(self.labels(nodes), on_device, SparseMatrix(hop, self.device))
