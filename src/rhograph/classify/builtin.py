"""rhograph's own networks, which a config calls like any other model."""

from dataclasses import dataclass
from typing import Any

from rhograph.classify.names import Network


@dataclass(frozen=True)
class BuiltIn:
    """A network, and the fields in which its ``Recipe`` differs from the default one.

    It is built once its graph is known, since it keeps the features and the operator sparse.
    """

    network: Network
    changes: dict[str, Any]


def gcn(in_channels: int, out_channels: int, **changes: Any) -> BuiltIn:
    """The two-layer GCN, with these fields of ``Recipe``."""
    return BuiltIn("gcn", changes)


def mixed(in_channels: int, out_channels: int, **changes: Any) -> BuiltIn:
    """The mixed-order model and its consistency loss, with these fields of ``Recipe``."""
    return BuiltIn("mixed", changes)
