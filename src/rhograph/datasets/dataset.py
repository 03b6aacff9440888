"""A node classification task, and its stored form."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
from scipy import sparse

from rhograph._types import Array, Seed
from rhograph.errors import InputError

SPLITS = ("train", "validation", "test")
HELD_OUT = 0.2  # the default share of the labels for validation, and again for testing
GRAPH_SET = "graphs.npz"  # the stored form of a data set whose graphs have the labels


class Labelled:
    """Nodes or graphs to classify.

    ``labels`` index ``classes`` and ``split`` indexes ``SPLITS``; −1 means none in both.
    """

    labels: Array
    classes: Array
    split: Array

    def members(self, split: str) -> Array:
        """The nodes or graphs of one of ``SPLITS``."""
        return np.flatnonzero(self.split == SPLITS.index(split))

    def without_test_labels(self) -> Self:
        """Hide the test labels, so that nothing can be chosen by them."""
        labels = np.where(self.split == SPLITS.index("test"), -1, self.labels)
        return replace(self, labels=labels)  # type: ignore[type-var]  # subclasses are dataclasses


@dataclass(frozen=True)
class Dataset(Labelled):
    """An undirected graph with features, and labels on some nodes."""

    adjacency: sparse.csr_array
    features: sparse.csr_array
    labels: Array
    classes: Array
    split: Array

    def nodes(self, split: str) -> Array:
        """The nodes of one of ``SPLITS``."""
        return self.members(split)

    def save(self, folder: Path) -> None:
        """Write three files into ``folder``."""
        sparse.save_npz(folder / "adjacency.npz", self.adjacency, compressed=False)
        sparse.save_npz(folder / "features.npz", self.features.astype(np.float32), compressed=False)
        classes = self.classes.astype(str)
        np.savez(folder / "nodes.npz", labels=self.labels, classes=classes, split=self.split)

    @classmethod
    def load(cls, folder: Path) -> Dataset:
        """Read what ``save`` wrote."""
        if (folder / GRAPH_SET).exists():
            raise InputError(
                f"the data set {folder.name.rpartition('-')[0]} has labelled graphs, which only "
                "`compare` classifies; take it out of `datasets` to run this study"
            )
        adjacency = sparse.load_npz(folder / "adjacency.npz")
        features = sparse.load_npz(folder / "features.npz")
        with np.load(folder / "nodes.npz") as nodes:
            return cls(adjacency, features, nodes["labels"], nodes["classes"], nodes["split"])


def row_normalized(features: sparse.csr_array) -> sparse.csr_array:
    """Divide each row by the sum of its absolute values. Empty rows stay empty."""
    totals = abs(features).sum(axis=1)
    result = features.astype(np.float32)
    result.data /= np.repeat(np.where(totals > 0, totals, 1), np.diff(result.indptr))
    return result


def stratified_split(
    labels: Array, seed: Seed = 0, validation: float = HELD_OUT, test: float = HELD_OUT
) -> Array:
    """Split each class by these shares. Every class keeps at least one training node.

    Fractions of a node carry over from class to class, so small classes are held out too.
    """
    rng = np.random.default_rng(seed)
    split = np.full(len(labels), -1, dtype=np.int8)
    owed = np.zeros(2)
    for label in np.unique(labels[labels >= 0]):
        members = rng.permutation(np.flatnonzero(labels == label))
        owed += np.array([validation, test]) * len(members)
        split[members] = SPLITS.index("train")
        spare = members[1:]
        for part in np.argsort(-owed, kind="stable"):
            taken, spare = np.split(spare, [max(0, round(owed[part]))])
            split[taken] = part + 1
            owed[part] = min(owed[part] - len(taken), 1)
    return split
