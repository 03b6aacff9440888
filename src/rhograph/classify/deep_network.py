"""A residual network that keeps each node apart from its neighbours, and reads their labels."""

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, layer_norm

from rhograph.classify import neighborhood
from rhograph.classify.classifiers import Classifier
from rhograph.classify.reduction import comparable
from rhograph.datasets.dataset import Dataset
from rhograph.nn.dropout import dropped, dropped_matrix
from rhograph.nn.layers import Convolution, seeded
from rhograph.nn.sparse import SparseMatrix, as_matrix
from rhograph.nn.training import Schedule

SCHEDULE = Schedule(epochs=300, lr=0.01, weight_decay=5e-4, patience=50)
HIDDEN = 32
LAYERS = 4
DROPOUT = 0.2
INPUT_DROPOUT = 0.3  # for sparse features; any one of a few dense ones may be needed
HIDDEN_LABELS = 0.3  # the share of the training labels that a step hides and predicts


class DeepNetwork(Classifier):
    """Each layer adds ReLU([h, mean of the neighbours' h]·W) to h, as in GraphSAGE.

    So a neighbour can speak against a class as well as for it. Training labels are inputs too, and
    each step predicts those that it hides (Shi et al. 2021).
    """

    network: nn.ModuleList

    def __init__(
        self, data: Dataset, operator: sparse.csr_array, seed: int, device: torch.device
    ) -> None:
        classes = len(data.classes)
        shapes = [(data.features.shape[1], HIDDEN), (classes + 1, HIDDEN)]
        shapes += [(2 * HIDDEN, HIDDEN)] * LAYERS
        shapes += [(HIDDEN, classes)]
        generator = seeded(seed)
        network = nn.ModuleList(Convolution(*shape, generator) for shape in shapes)
        super().__init__(network.to(device), operator, data)
        mean = neighborhood.neighbor_mean(operator)
        degrees = np.log1p(np.diff(mean.indptr))[:, None]
        self.x = as_matrix(comparable(data.features), device)
        self.mean = SparseMatrix(mean, device)
        self.degrees = torch.as_tensor(neighborhood.standardized(degrees), device=device)
        self.known = torch.as_tensor(neighborhood.training_labels(data), device=device)
        self.training_nodes = torch.as_tensor(data.nodes("train"), device=device)
        self.validation_nodes = torch.as_tensor(data.nodes("validation"), device=device)

    def loss(self, epoch: int, noise: torch.Generator | None) -> Tensor:
        count = len(self.training_nodes)
        order = torch.randperm(count, generator=noise, device=self.device)
        hidden = order[: int(np.ceil(HIDDEN_LABELS * count))]
        nodes = self.training_nodes[hidden]
        shown = self.known.index_fill(0, nodes, 0) / (1 - HIDDEN_LABELS)
        return cross_entropy(self._logits_from(shown, noise)[nodes], self.training_labels[hidden])

    def validation_logits(self) -> Tensor:
        return self.logits()[self.validation_nodes]

    def logits(self) -> Tensor:
        return self._logits_from(self.known)

    def _logits_from(self, labels: Tensor, noise: torch.Generator | None = None) -> Tensor:
        of_features, of_labels, *layers, head = self.network
        rate = INPUT_DROPOUT if isinstance(self.x, SparseMatrix) else 0
        h = of_features(dropped_matrix(self.x, rate, noise))
        h = h + of_labels(torch.cat([labels, self.degrees], dim=1))
        for layer in layers:
            own = dropped(layer_norm(h, [HIDDEN]), DROPOUT, noise)
            h = h + layer(torch.cat([own, self.mean @ own], dim=1)).relu_()
        return head(dropped(layer_norm(h, [HIDDEN]), DROPOUT, noise))
