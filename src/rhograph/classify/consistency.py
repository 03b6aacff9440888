"""Training with a consistency loss, and predicting with a running mean of the weights."""

from collections.abc import Iterator
from copy import deepcopy

import torch
from scipy import sparse
from torch import Tensor, nn

from rhograph.classify.classifiers import Classifier
from rhograph.classify.recipes import Recipe
from rhograph.datasets.dataset import Dataset

WARM_UP = 100  # epochs over which the consistency loss fades in
CONFIDENT = 1.8  # times chance, from which a belief becomes a target


class ConsistentClassifier(Classifier):
    """What the heads of the mixed-order model share: their loss, and their averaged weights.

    Parameters
    ----------
    network : nn.Module
        The weights that are trained. ``average`` follows them, and makes the predictions.
    operator : sparse.csr_array
        The shift operator T.
    data : Dataset
        The task. The loss knows the training nodes, and no other part of the split.
    recipe : Recipe
        The sizes and rates.
    """

    def __init__(
        self, network: nn.Module, operator: sparse.csr_array, data: Dataset, recipe: Recipe
    ) -> None:
        super().__init__(network, operator, data)
        self.recipe = recipe
        self.average = _untrainable_copy(network)
        self.training_nodes = torch.as_tensor(data.nodes("train")).to(self.device)
        self.validation_nodes = torch.as_tensor(data.nodes("validation")).to(self.device)
        self._pairs = [
            (self.average.get_buffer(name), weight) for name, weight in network.named_parameters()
        ]

    def losses(self, epoch: int, noise: torch.Generator | None) -> Iterator[Tensor]:
        yield self.loss(epoch, noise)
        # The step has been taken by now. An early epoch's share is that of a plain mean.
        share = max(1 - self.recipe.averaging, 1 / (epoch + 1))
        for mean, weight in self._pairs:
            mean.lerp_(weight.detach(), share)

    def supervised_loss(self, logs: Tensor) -> Tensor:
        """The cross-entropy of the training nodes' log-probabilities: (view, class, node)."""
        labels = self.training_labels.expand(len(logs), 1, -1)
        return -logs.gather(1, labels).mean()

    def consistency_loss(self, logs: Tensor, belief: Tensor, epoch: int) -> Tensor:
        """The cross-entropy to the sharpened ``belief`` (class, node), where that is confident.

        Unbalanced, a class that is predicted too often gets more targets, and may swallow another.
        """
        views, classes, nodes = logs.shape
        sharpened = (belief.log() / self.recipe.temperature).softmax(dim=0)
        confident = belief.amax(dim=0) > min(CONFIDENT / classes, 0.75)
        target = sharpened.mul_(confident)
        sizes = target.sum(dim=1, keepdim=True) + 1
        class_weights = (sizes.mean() / sizes) ** self.recipe.balance
        weight = self.recipe.consistency * min(1, (epoch + 1) / WARM_UP)
        target.mul_(class_weights * (-weight / (views * nodes)))
        return (target * logs).sum()


def _untrainable_copy(network: nn.Module) -> nn.Module:
    """Copy a network with its weights as buffers, which are saved but get no gradient."""
    copy = deepcopy(network)
    for module in copy.modules():
        for name, weight in list(module.named_parameters(recurse=False)):
            delattr(module, name)
            module.register_buffer(name, weight.detach())
    return copy
