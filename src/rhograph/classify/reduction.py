"""Features as a dense table of limited width."""

import numpy as np
from scipy import sparse

from rhograph._types import Array
from rhograph.classify.neighborhood import standardized
from rhograph.classify.scaling import FILLED, scaled_matrix, scaling_for


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    """Scale each row to length 1. Empty rows stay empty."""
    result = matrix.astype(np.float32)
    lengths = np.sqrt(matrix.astype(float).power(2).sum(axis=1))
    result.data /= np.repeat(np.where(lengths > 0, lengths, 1), np.diff(result.indptr))
    return result


def comparable(features: sparse.csr_array) -> sparse.csr_array:
    """Scale counts or measurements so that a row has a length of about 1."""
    if scaling_for(features) == "rows":
        return unit_rows(features)
    return scaled_matrix(features)


def is_dense(features: sparse.csr_array) -> bool:
    """Whether these are measurements that a dense table holds as well as a sparse one."""
    return features.nnz >= FILLED * np.prod(features.shape, dtype=float)


def dense_table(features: sparse.csr_array) -> Array:
    """Standardise each column, and scale the rows to a length of about 1."""
    return standardized(features.toarray()) / np.float32(np.sqrt(features.shape[1]))


def narrowed(features: sparse.csr_array, widest: int, components: int) -> Array:
    """The scaled features, or if there are more than ``widest`` their leading components."""
    scaled = dense_table(features) if is_dense(features) else comparable(features)
    if features.shape[1] <= widest:
        return scaled if isinstance(scaled, np.ndarray) else scaled.toarray()
    from sklearn.utils.extmath import randomized_svd

    rank = min(components, features.shape[0])
    left, values, _ = randomized_svd(scaled, rank, n_iter=3, random_state=0)
    return left * values
