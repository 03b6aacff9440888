"""The mixed-order model with a hidden layer."""

import torch
from scipy import sparse
from torch import Tensor

from rhograph.classify.consistency import ConsistentClassifier
from rhograph.classify.mixing import Mixing
from rhograph.classify.recipes import Recipe
from rhograph.datasets.dataset import Dataset
from rhograph.nn.dropout import dropped
from rhograph.nn.gcn import TwoLayerGCN
from rhograph.nn.sparse import as_matrix

MOMENTUM = 0.1  # the newest epoch's share in a node's running mean prediction


class MixedOrder(ConsistentClassifier):
    """An MLP on a mean of Tᵏ·X over k = 0 … order, after GRAND (Feng et al. 2020).

    Each view drops whole nodes. All views are fitted to the training labels and, wherever it is
    confident, to the sharpened running mean of their own predictions. X·W is propagated, not X:
    the same map at a fraction of the width. Order 0 ignores the graph.

    Parameters
    ----------
    network : TwoLayerGCN
        The weights of the two layers.
    operator : sparse.csr_array
        The shift operator T.
    data : Dataset
        The task, with its features as the network is to see them.
    recipe : Recipe
        The sizes and rates.
    """

    network: TwoLayerGCN
    average: TwoLayerGCN
    belief: Tensor

    def __init__(
        self, network: TwoLayerGCN, operator: sparse.csr_array, data: Dataset, recipe: Recipe
    ) -> None:
        super().__init__(network, operator, data, recipe)
        self.x = as_matrix(data.features, self.device)
        self.mix = Mixing(operator, data.adjacency, recipe, self.device)
        self.every_node = torch.ones(operator.shape[0], 1, device=self.device)
        belief = torch.zeros(len(data.classes), operator.shape[0], device=self.device)
        self.register_buffer("belief", belief, persistent=False)

    def loss(self, epoch: int, noise: torch.Generator | None) -> Tensor:
        logs = torch.stack([self._view(noise) for _ in range(self.recipe.views)])
        supervised = self.supervised_loss(logs.index_select(2, self.training_nodes))
        if not self.recipe.consistency:
            return supervised
        predicted = logs.detach().exp().mean(dim=0)
        self.belief.lerp_(predicted, MOMENTUM if epoch else 1.0)
        return supervised + self.consistency_loss(logs, self.belief, epoch)

    def validation_logits(self) -> Tensor:
        h = self.mix(self.average.project(self.x))
        return _logits(self.average, h.index_select(0, self.validation_nodes)).T

    def logits(self) -> Tensor:
        h = self.mix(self.average.project(self.x))
        return _logits(self.average, h).T.contiguous()

    def _view(self, noise: torch.Generator | None) -> Tensor:
        """Compute the log-probabilities under one draw of all dropout: (class, node)."""
        kept = dropped(self.every_node, self.recipe.node_dropout, noise)
        h = self.mix(self.network.project(self.x, noise), kept)
        return _logits(self.network, h, noise).log_softmax(dim=0)


def _logits(network: TwoLayerGCN, h: Tensor, noise: torch.Generator | None = None) -> Tensor:
    """Turn propagated X·W, which is overwritten, into logits.

    They come as (class, node): with few classes that is several times faster than (node, class).
    """
    hidden = dropped(h.add_(network.first.bias).relu_(), network.dropout, noise)
    return torch.addmm(network.second.bias[:, None], network.second.weight.T, hidden.T)
