"""PyG models that can be corrected, and a graph to run them on."""

import torch
import torch_geometric.nn as pyg
from torch import nn

from rhograph.nn import DensityConv

N = 9
BACKWARDS = {"flow": "target_to_source"}

# Each model, whether it adds self-loops, and the argument that takes values on the edges.
MODELS = {
    "GCNConv": (lambda: pyg.GCNConv(4, 3), True, "edge_weight"),
    "GCNConv cached": (lambda: pyg.GCNConv(4, 3, cached=True), True, None),
    "GCNConv bare": (lambda: pyg.GCNConv(4, 3, add_self_loops=False), False, "edge_weight"),
    "GCNConv backwards": (lambda: pyg.GCNConv(4, 3, **BACKWARDS), True, "edge_weight"),
    "DensityConv": (lambda: DensityConv(4, 3, "col"), True, "edge_weight"),
    "APPNP": (lambda: pyg.APPNP(3, 0.2, dropout=0.3), True, None),
    "SGConv": (lambda: pyg.SGConv(4, 3, K=2, cached=True), True, None),
    "SSGConv": (lambda: pyg.SSGConv(4, 3, 0.1, K=2), True, None),
    "SAGEConv": (lambda: pyg.SAGEConv(4, 3, project=True), False, None),
    "SAGEConv backwards": (lambda: pyg.SAGEConv(4, 3, **BACKWARDS), False, None),
    "SAGEConv module": (lambda: pyg.SAGEConv(4, 3, pyg.MeanAggregation()), False, None),
    "GraphConv": (lambda: pyg.GraphConv(4, 3), False, "edge_weight"),
    "GraphConv mean": (lambda: pyg.GraphConv(4, 3, "mean"), False, "edge_weight"),
    "GINConv": (lambda: pyg.GINConv(nn.Linear(4, 3), eps=0.3), False, None),
    "GINEConv": (lambda: pyg.GINEConv(nn.Linear(4, 3), edge_dim=2), False, "edge_attr"),
    "EdgeConv": (lambda: pyg.EdgeConv(nn.Linear(8, 3), "mean"), False, None),
    "GATConv": (lambda: pyg.GATConv(4, 3, 2, dropout=0.4), True, None),
    "GATConv backwards": (lambda: pyg.GATConv(4, 3, **BACKWARDS), True, None),
    "GATConv edges": (lambda: pyg.GATConv(4, 3, 2, edge_dim=2), True, "edge_attr"),
    "GATv2Conv": (lambda: pyg.GATv2Conv(4, 3, 2, edge_dim=2, dropout=0.4), True, "edge_attr"),
    "TransformerConv": (lambda: pyg.TransformerConv(4, 3, 2, dropout=0.4, beta=True), False, None),
    "TransformerConv edges": (lambda: pyg.TransformerConv(4, 3, edge_dim=2), False, "edge_attr"),
    "GCN": (lambda: pyg.GCN(4, 6, 2, jk="cat"), True, None),
    "GraphSAGE": (lambda: pyg.GraphSAGE(4, 6, 2), False, None),
    "GAT": (lambda: pyg.GAT(4, 6, 2, v2=True, heads=2), True, None),
    "GIN": (lambda: pyg.GIN(4, 16, 2), False, None),
}


def graph(seed=0):
    """Features, directed edges and a density. The last node is isolated; node 1 is sparsest."""
    torch.manual_seed(seed)
    arcs = (torch.rand(N - 1, N - 1) < 0.5).fill_diagonal_(False)
    edges = arcs.nonzero().T
    density = 0.5 + 3 * torch.rand(N, dtype=torch.float64)
    density[1] = 0.25
    x = torch.randn(N, 4, dtype=torch.float64)
    return x, edges[:, torch.randperm(edges.size(1))], density


def built(name, edges):
    make, _, argument = MODELS[name]
    count = edges.size(1)
    shape = (count,) if argument == "edge_weight" else (count, 2)
    on_edges = {argument: 0.5 + torch.rand(shape, dtype=torch.float64)} if argument else {}
    return make().double().eval(), on_edges
