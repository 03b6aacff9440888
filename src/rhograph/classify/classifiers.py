"""A network bound to its task, and the one way to train it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from rhograph._types import Array
from rhograph.datasets.dataset import Dataset, Labelled
from rhograph.nn.field import ReceptiveField, receptive_field
from rhograph.nn.gcn import TwoLayerGCN
from rhograph.nn.training import Schedule, fit


class Trainable(nn.Module, ABC):
    """A network with the nodes or the graphs that it classifies.

    Parameters
    ----------
    network : nn.Module
        The weights. Everything else goes to their device.
    data : Labelled
        The task.
    """

    def __init__(self, network: nn.Module, data: Labelled) -> None:
        super().__init__()
        self.network = network
        self.data = data
        weight = next(network.parameters())
        self.device = weight.device
        self.dtype = weight.dtype
        self.training_labels = self.labels(data.members("train"))

    def labels(self, members: Array) -> Tensor:
        """Put the labels of these nodes or graphs on the device."""
        return torch.as_tensor(self.data.labels[members], device=self.device)

    def fit(
        self,
        evaluate: Callable[[], Tensor],
        schedule: Schedule,
        *,
        keep_best: bool,
        seed: int | None = None,
        checkpoint: Path | None = None,
        on_epoch: Callable[[], object] | None = None,
    ) -> Array:
        """Train, and return what ``evaluate`` gave after each epoch.

        ``seed`` fixes the dropout; without it nothing is dropped. See ``nn.training.fit``.
        """
        noise = None if seed is None else torch.Generator(self.device)

        def losses(epoch: int) -> Iterable[Tensor]:
            if on_epoch:
                on_epoch()
            if noise is not None and seed is not None:
                stream = np.random.SeedSequence([seed, epoch])
                noise.manual_seed(int(stream.generate_state(1)[0]))
            return self.losses(epoch, noise)

        return fit(self, losses, evaluate, schedule, keep_best=keep_best, checkpoint=checkpoint)

    @abstractmethod
    def losses(self, epoch: int, noise: torch.Generator | None) -> Iterable[Tensor]:
        """Compute the training loss of each step of an epoch."""

    @abstractmethod
    def validation_logits(self) -> Tensor:
        """Compute the logits of the validation split."""

    @abstractmethod
    def logits(self) -> Tensor:
        """Compute the logits of every node or graph."""


class Classifier(Trainable):
    """A network with the graph that it classifies. Subclasses say how signals travel.

    Parameters
    ----------
    network : nn.Module
        The weights. Everything else goes to their device.
    operator : sparse.csr_array
        The shift operator T.
    data : Dataset
        The task, with its features as the network is to see them.
    """

    data: Dataset

    def __init__(self, network: nn.Module, operator: sparse.csr_array, data: Dataset) -> None:
        super().__init__(network, data)
        self.operator = operator

    def losses(self, epoch: int, noise: torch.Generator | None) -> Iterable[Tensor]:
        return [self.loss(epoch, noise)]

    @abstractmethod
    def loss(self, epoch: int, noise: torch.Generator | None) -> Tensor:
        """Compute the training loss of an epoch's one step."""


class GCN(Classifier):
    """One hop in each layer, on the rows within reach of the nodes that are scored."""

    network: TwoLayerGCN

    def field(self, nodes: Array) -> ReceptiveField:
        """Cut out what the network reads to score these nodes."""
        features = self.data.features
        return receptive_field(self.operator, features, nodes, device=self.device, dtype=self.dtype)

    @cached_property
    def _training_field(self) -> ReceptiveField:
        return self.field(self.data.nodes("train"))

    @cached_property
    def _validation_field(self) -> ReceptiveField:
        return self.field(self.data.nodes("validation"))

    def loss(self, epoch: int, noise: torch.Generator | None) -> Tensor:
        return cross_entropy(self.network.on(self._training_field, noise), self.training_labels)

    def validation_logits(self) -> Tensor:
        return self.network.on(self._validation_field)

    def logits(self) -> Tensor:
        everyone = np.arange(self.operator.shape[0])
        return self.network.on(self.field(everyone))
