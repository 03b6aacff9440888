"""The names of the models and corrections, for the library and the command line alike."""

from typing import Literal

Network = Literal["gcn", "mixed"]
Candidate = Literal[
    Network, "mixed_linear", "mlp", "propagation", "linear", "forest", "summary", "deep"
]
ModelChoice = Literal["auto", Candidate]
Correction = Literal["none", "degree", "learned"]
