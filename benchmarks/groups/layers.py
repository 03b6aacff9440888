"""The PyTorch side, on graphs in a disk at mean degree 20. Networks run forwards and backwards."""

from functools import partial

import numpy as np
import torch
from harness import Case
from plain_pyg import Net
from torch_geometric.data import Data
from torch_geometric.nn import GCNConv, global_add_pool
from torch_geometric.nn.conv.gcn_conv import gcn_norm
from torch_geometric.transforms import GCNNorm
from torch_geometric.utils import to_scipy_sparse_matrix, to_torch_csr_tensor

import rhograph as rg

CLOSE = partial(torch.allclose, atol=1e-4)


def step(network, *inputs):
    out = network(*inputs)
    out.sum().backward()
    return out.detach()


def pool_step(pool, *inputs):
    # A bare sum would send back one number with strides of 0, which no real loss does.
    out = pool(*inputs)
    out.square().sum().backward()
    return out.detach()


def plain_pool(x, density, batch):
    weight = 1 / density[:, None]
    return global_add_pool(weight * x, batch) / global_add_pool(weight, batch)


def pooling(n):
    """Graphs of 100 nodes, one after the other as a PyG loader gives them."""
    inputs = torch.randn(n, 32, requires_grad=True), 0.5 + torch.rand(n), torch.arange(n) // 100
    peers = {"PyG, two global_add_pool": partial(pool_step, plain_pool, *inputs)}
    ours = partial(pool_step, rg.nn.density_pool, *inputs)
    return Case("density_pool", f"{n:,} nodes", ours, peers, CLOSE)


def on_graph(n):
    drawn = rg.sample_graph(rg.random_density(rg.Disk(), "waves", 6), n, 20, seed=6)
    case = partial(Case, size=f"{n:,} nodes")
    edges, x = torch.tensor(np.array(drawn.adjacency.nonzero())).long(), torch.randn(n, 32)
    data = Data(edge_index=edges, num_nodes=n)

    yield case(
        "as_adjacency, from PyG",
        ours=partial(rg.as_adjacency, data),
        peers={"PyG": lambda: to_scipy_sparse_matrix(edges, num_nodes=n).tocsr()},
        same=lambda ours, theirs: (ours != theirs).nnz == 0,
    )
    yield case(
        "density_norm",
        ours=partial(rg.nn.density_norm, edges, n),
        peers={"PyG gcn_norm": partial(gcn_norm, edges, num_nodes=n)},
        same=lambda ours, theirs: all(map(CLOSE, ours, theirs, strict=True)),
    )
    yield case(
        "DensityNorm",
        ours=partial(rg.nn.DensityNorm(), data),
        peers={"PyG GCNNorm": partial(GCNNorm(), data)},
        same=lambda ours, theirs: CLOSE(ours.edge_weight, theirs.edge_weight),
    )

    layer, plain = rg.nn.DensityConv(32, 32), GCNConv(32, 32)
    plain.load_state_dict(layer.state_dict())
    peers = {"PyG GCNConv, CSR graph": partial(step, plain, x, to_torch_csr_tensor(edges, size=n))}
    yield case("DensityConv", ours=partial(step, layer, x, edges), peers=peers, same=CLOSE)

    cnet = rg.nn.CNet(32, 64, 7)
    net = Net(32, 64, 7, False).start_from(cnet)
    looped, weights = gcn_norm(edges, num_nodes=n)
    inputs = x, looped, weights
    operator = to_torch_csr_tensor(looped.flip(0), weights, size=n)
    peers = {"PyG GCNConv, ready CSR operator": partial(step, net, x, operator)}
    yield case("CNet", ours=partial(step, cnet, *inputs), peers=peers, same=CLOSE)
    yield case("PNet", ours=partial(step, rg.nn.PNet(), edges, n))
    yield case(
        "BPNet", ours=partial(step, rg.nn.BPNet(), torch.tensor(drawn.points).float(), edges)
    )


def cases(scratch):
    for n in 2000, 100_000:
        yield from on_graph(n)
        yield pooling(n)
