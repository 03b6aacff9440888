"""The mixed-order model with a linear head."""

import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn.functional import batch_norm, normalize

from rhograph._types import Array
from rhograph.classify.consistency import ConsistentClassifier
from rhograph.classify.mixing import Mixing
from rhograph.classify.recipes import Recipe
from rhograph.datasets.dataset import Dataset
from rhograph.nn.dropout import dropped
from rhograph.nn.layers import Convolution, seeded


class GatedLinear(nn.Module):
    """The linear map X·diag(g)·W + b.

    The gains g add no power. But weight decay on both g and W is a group lasso on their product,
    so the map comes to rest on few features.

    Parameters
    ----------
    inputs, outputs : int
        The numbers of features and classes.
    seed : int, optional
        Fixes the initial weights, on every device.
    """

    def __init__(self, inputs: int, outputs: int, seed: int | None = None) -> None:
        super().__init__()
        self.gain = nn.Parameter(torch.ones(inputs))
        self.layer = Convolution(inputs, outputs, seeded(seed))

    def forward(self, x: Tensor) -> Tensor:
        """Compute the logits of the rows of ``x``: (class, node)."""
        weight = self.layer.weight.T * self.gain
        return torch.addmm(self.layer.bias[:, None], weight, x.T)


class LinearMixedOrder(ConsistentClassifier):
    """A linear map of normalised, propagated features, after GRAND+ (Feng et al. 2022).

    X is propagated once. Each row is then scaled to length 1, and each column standardised over
    all nodes. An epoch reads only the training nodes and a few that are drawn from the whole graph.

    Parameters
    ----------
    network : GatedLinear
        The weights.
    operator : sparse.csr_array
        The shift operator T.
    data : Dataset
        The task, with its features scaled.
    recipe : Recipe
        The sizes and rates.
    mean : Array, optional
        Subtracted from each row of X.
    """

    def __init__(
        self,
        network: GatedLinear,
        operator: sparse.csr_array,
        data: Dataset,
        recipe: Recipe,
        mean: Array | None = None,
    ) -> None:
        super().__init__(network, operator, data, recipe)
        features = data.features.toarray()
        if mean is not None:
            features = features - mean
        x = torch.as_tensor(features, dtype=self.dtype, device=self.device)
        rows = normalize(Mixing(operator, data.adjacency, recipe, self.device)(x))
        self.x = batch_norm(rows, None, None, training=True)
        self.validation_x = self.x[self.validation_nodes]

    def loss(self, epoch: int, noise: torch.Generator | None) -> Tensor:
        x = self.x.index_select(0, torch.cat([self.training_nodes, self._drawn_nodes(noise)]))
        views = [dropped(x, self.recipe.dropout, noise) for _ in range(self.recipe.views)]
        logs = torch.stack([self.network(view) for view in views]).log_softmax(dim=1)
        labelled, drawn = logs.tensor_split([len(self.training_nodes)], dim=2)
        belief = drawn.detach().exp().mean(dim=0)
        return self.supervised_loss(labelled) + self.consistency_loss(drawn, belief, epoch)

    def validation_logits(self) -> Tensor:
        return self.average(self.validation_x).T

    def logits(self) -> Tensor:
        return self.average(self.x).T.contiguous()

    def _drawn_nodes(self, noise: torch.Generator | None) -> Tensor:
        """Draw the nodes of this epoch's consistency loss. Without ``noise``, take every node."""
        if noise is None:
            return torch.arange(len(self.x), device=self.device)
        size = (self.recipe.drawn,)
        return torch.randint(len(self.x), size, generator=noise, device=self.device)
