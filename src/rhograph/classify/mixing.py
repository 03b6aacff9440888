"""The mixed-order model's propagation: a weighted mean over hops."""

import torch
from scipy import sparse
from torch import Tensor

from rhograph.classify.recipes import Recipe
from rhograph.datasets.dataset import row_normalized
from rhograph.nn.sparse import SparseMatrix
from rhograph.operators.shift import shift_operator


class Mixing:
    """The mean of Tᵏ over k = 0 … order, with the weights (1 − restart)ᵏ.

    Parameters
    ----------
    operator : sparse.csr_array
        The shift operator T, in the normalisation ``"sym"``.
    adjacency : sparse.csr_array
        The undirected graph that it was built from.
    recipe : Recipe
        Its ``order``, ``restart`` and ``walk`` count.
    device : torch.device
        Where the products are taken.
    """

    def __init__(
        self,
        operator: sparse.csr_array,
        adjacency: sparse.csr_array,
        recipe: Recipe,
        device: torch.device,
    ) -> None:
        if recipe.walk == "random":
            operator = random_walk(operator, adjacency)
        onward = 1 - recipe.restart
        self.hop = SparseMatrix(operator * onward, device)
        self.order = recipe.order
        self.scale = 1 / sum(onward**hops for hops in range(recipe.order + 1))

    def __call__(self, values: Tensor, node_weights: Tensor | float = 1.0) -> Tensor:
        """Propagate ``values``, a row for each node, after weighing the rows by a column."""
        return self.hop.power_sum(values * (node_weights * self.scale), self.order)


def random_walk(operator: sparse.csr_array, adjacency: sparse.csr_array) -> sparse.csr_array:
    """Turn a graph's ``"sym"`` operator into its ``"rw"`` one, under the same density.

    The walk steps from i to j in proportion to B_ij·w_j, and T_ij / T_ji is w_j / w_i.
    """
    weight_ratios = operator.multiply(operator.T.power(-1))
    with_loops = shift_operator(adjacency, normalization="none")
    return row_normalized(sparse.csr_array(with_loops.multiply(weight_ratios)))
