"""Names for the types in signatures.

Other libraries' objects are described by what they offer, so that naming them imports nothing.
"""

from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray


class SparseMatrix(Protocol):
    """A SciPy sparse array or matrix, in any format."""

    def tocsr(self) -> SparseMatrix: ...


class NetworkxGraph(Protocol):
    """A networkx graph of any of the four kinds."""

    def is_multigraph(self) -> bool: ...

    def __len__(self) -> int: ...


class PygData(Protocol):
    """A ``Data`` or a ``Batch`` of PyTorch Geometric."""

    @property
    def num_nodes(self) -> int | None: ...


class AnnData(Protocol):
    """An ``anndata.AnnData``, whose parts are dense, sparse or data frames."""

    X: Any
    obs: Any
    obs_names: Any
    obsm: Any
    obsp: Any
    uns: Any

    @property
    def n_obs(self) -> int: ...

    @property
    def n_vars(self) -> int: ...


type Array = NDArray[Any]
"""A NumPy array of any element type."""
type Tensor = Any
"""A ``torch.Tensor``, in the modules that must not depend on torch."""
type Seed = int | np.random.Generator | None
type MatrixLike = SparseMatrix | ArrayLike
type GraphLike = MatrixLike | NetworkxGraph | PygData | AnnData
type PointsLike = ArrayLike | AnnData
