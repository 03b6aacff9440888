"""The settings of the modern classifiers."""

from dataclasses import dataclass, field
from typing import Literal

Scaling = Literal["auto", "raw", "rows", "standard"]
Head = Literal["hidden", "linear"]
Walk = Literal["symmetric", "random"]

# The limits that the config holds a field to, in pydantic's words.
COUNT = {"ge": 1, "le": 10**8}
SHARE = {"ge": 0, "lt": 1}


@dataclass(frozen=True)
class Recipe:
    """How to build and train a classifier. The defaults are Kipf and Welling's, but wider.

    Parameters
    ----------
    features : {"auto", "raw", "rows", "standard"}
        As they are, each row divided by its absolute sum, or each column centred and divided by
        its standard deviation. ``"auto"`` is ``"rows"`` for sparse counts, and for measurements
        ``"standard"`` without input dropout.
    hidden : int
        The number of hidden units.
    input_dropout, dropout : float
        The shares of the features, and of what the last layer reads, to drop.
    lr, weight_decay : float
        Adam's.
    epochs, patience : int
        The most epochs, and the most after the best one.
    order : int
        The most hops. This field and all below it are the mixed-order model's alone.
    node_dropout : float
        The share of the nodes whose features a view leaves out.
    views : int
        The draws of all dropout in one epoch.
    consistency, temperature : float
        The weight of the consistency loss, and the temperature that sharpens its target.
    balance : float
        From 0, where each node counts alike in that loss, to 1, where each class does.
    restart : float
        Hop k has the weight (1 − restart)^k, as in PageRank. 0 gives the plain mean.
    walk : {"symmetric", "random"}
        The operator's normalisation: ``"sym"`` or ``"rw"``.
    averaging : float
        Predictions come from a running mean of the weights, which keeps this share each epoch.
    head : {"hidden", "linear"}
        One hidden layer, or a linear map of features that are propagated once and then normalised.
        ``hidden``, ``input_dropout`` and ``node_dropout`` are the first one's alone. The second
        holds the features as a dense matrix, and wants about 100 times the weight decay.
    drawn : int
        The nodes that the linear head draws each epoch for its consistency loss.
    """

    features: Scaling = "auto"
    hidden: int = field(default=64, metadata=COUNT)
    input_dropout: float = field(default=0.5, metadata=SHARE)
    dropout: float = field(default=0.5, metadata=SHARE)
    lr: float = field(default=0.01, metadata={"gt": 0})
    weight_decay: float = field(default=5e-4, metadata={"ge": 0})
    epochs: int = field(default=300, metadata=COUNT)
    patience: int = field(default=100, metadata=COUNT)
    order: int = field(default=8, metadata={"ge": 0, "le": 1000})
    node_dropout: float = field(default=0.5, metadata=SHARE)
    views: int = field(default=2, metadata={"ge": 1, "le": 100})
    consistency: float = field(default=0.6, metadata={"ge": 0})
    temperature: float = field(default=0.3, metadata={"gt": 0, "le": 1})
    balance: float = field(default=0.0, metadata={"ge": 0, "le": 1})
    restart: float = field(default=0.0, metadata=SHARE)
    walk: Walk = "symmetric"
    averaging: float = field(default=0.0, metadata=SHARE)
    head: Head = "hidden"
    drawn: int = field(default=200, metadata=COUNT)
