"""How far an estimated density is from the true one."""

import numpy as np
from numpy.typing import ArrayLike


def density_error(estimate: ArrayLike, truth: ArrayLike) -> float:
    """Measure how far an estimated density is from the true one.

    The error is the mean absolute centred log ratio. It ignores a common factor, which edges cannot
    show.

    Parameters
    ----------
    estimate, truth : array_like
        One positive value a node.

    Returns
    -------
    float
        The error; 0.1 is about 10% at a typical node.

    Examples
    --------
    >>> round(density_error([2, 4], [1, 2]), 9)
    0.0
    >>> round(density_error([1, 4], [1, 1]), 4)  # log 2
    0.6931
    """
    ratio = np.log(np.asarray(estimate)) - np.log(np.asarray(truth))
    return float(np.abs(ratio - ratio.mean()).mean())
