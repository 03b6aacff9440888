"""One forward pass of a CNet that serves both an epoch's scores and the next step.

Without dropout, a step would repeat a part of the pass that has just scored the nodes. Its gradient
is therefore worked out from that pass's values, on the rows within reach of the training nodes.
"""

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from rhograph._types import Array
from rhograph.nn.cnet import CNet
from rhograph.nn.field import receptive_field
from rhograph.nn.training import Gradients


class SharedPass:
    """A CNet's logits, and the gradient of a loss on those of the training nodes.

    Parameters
    ----------
    model : CNet
        The weights. Everything else goes to their device.
    operator, features : sparse.csr_array
        T and X.
    training, others : Array
        The training nodes, and further nodes to score.
    """

    def __init__(
        self,
        model: CNet,
        operator: sparse.csr_array,
        features: sparse.csr_array,
        training: Array,
        others: Array,
    ) -> None:
        weight = model.first.weight
        scored = np.concatenate([training, others])
        self.model = model
        self.scored = receptive_field(operator, features, scored, 2, weight.device, weight.dtype)
        self.trained = receptive_field(operator, features, training, 2, weight.device, weight.dtype)
        # For each hop, where the nodes of the smaller field stand in the larger one.
        hops = zip(self.scored.nodes, self.trained.nodes, strict=True)
        self.rows = [torch.searchsorted(larger, smaller) for larger, smaller in hops]

    @torch.no_grad()
    def logits(self) -> Tensor:
        """Score the training nodes and then the others: (class, node)."""
        model = self.model
        inner, outer = map(model.hop, self.scored.blocks, self.scored.nodes, strict=True)
        projected = self.scored.features @ model.first.weight
        self._hidden = (inner @ projected).add_(model.first.bias).relu_()
        # With few classes, BLAS is several times faster when they are the rows of the product.
        votes = (model.second.weight.T.contiguous() @ self._hidden.T).T
        self._hop_inputs = [projected, votes]
        return (outer @ votes).T.contiguous().add_(model.second.bias[:, None])

    @torch.no_grad()
    def gradients(self, of_logits: Tensor) -> Gradients:
        """Carry the gradient of the training nodes' latest logits back to the parameters."""
        model = self.model
        found: Gradients = {}
        if model.diagonal is not None:
            found[model.diagonal] = torch.zeros_like(model.diagonal)
        hidden = self._hidden.index_select(0, self.rows[1])
        of_votes = self._before_hop(1, of_logits.T, found)
        found[model.second.bias] = of_logits.sum(dim=1)
        found[model.second.weight] = (of_votes.T @ hidden).T
        of_hidden = (of_votes @ model.second.weight.T).mul_(hidden.sign_())  # through the ReLU
        found[model.first.bias] = of_hidden.sum(dim=0)
        found[model.first.weight] = self.trained.features.T @ self._before_hop(0, of_hidden, found)
        return found

    def _before_hop(self, hop: int, of_output: Tensor, found: Gradients) -> Tensor:
        """The gradient of a hop's input. A learned diagonal's share is added to ``found``."""
        of_scaled = self.trained.blocks[hop].T @ of_output
        diagonal = self.model.diagonal
        if diagonal is None:
            return of_scaled
        nodes = self.trained.nodes[hop]
        unscaled = self._hop_inputs[hop].index_select(0, self.rows[hop])
        found[diagonal].index_add_(0, nodes, (of_scaled * unscaled).sum(dim=1, keepdim=True))
        return of_scaled.mul_(diagonal.index_select(0, nodes))
