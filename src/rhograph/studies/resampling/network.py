"""A classifier of point clouds in plain PyG, which knows nothing of the density."""

from torch import Tensor, nn
from torch_geometric.nn import GATConv, GCNConv, SAGEConv, global_max_pool, global_mean_pool

from rhograph.studies.resampling.digits import FEATURES

LAYERS = {"GCN": GCNConv, "GraphSAGE": SAGEConv, "GAT": GATConv}
POOLS = {"mean": global_mean_pool, "max": global_max_pool}
HEAD = 64  # hidden units after the pooling
CLASSES = 10


class Network(nn.Module):
    """One graph layer, a pooling over each cloud, and an MLP."""

    def __init__(self, model: str, pool: str, hidden: int) -> None:
        super().__init__()
        self.layer = LAYERS[model](FEATURES, hidden)
        self.pool = POOLS[pool]
        self.head = nn.Sequential(
            nn.BatchNorm1d(hidden, momentum=0.3),  # there are few steps for its means to settle in
            nn.Linear(hidden, HEAD),
            nn.ReLU(),
            nn.Linear(HEAD, CLASSES),
        )

    def forward(self, x: Tensor, edge_index: Tensor, batch: Tensor) -> Tensor:
        """The logits of each cloud."""
        return self.head(self.pool(self.layer(x, edge_index).relu(), batch))
