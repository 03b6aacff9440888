"""A polynomial of a matrix that lifts its lowest eigenvalues above the rest.

On a sparse graph a step of Lanczos costs more than the product in it. With several products a step,
it needs about as many products in all, and far fewer steps.
"""

import numpy as np
from scipy import sparse

from rhograph._types import Array
from rhograph.spectral.lanczos import Map

PROBE_STEPS = 20
ENTRIES_A_STEP = 60  # for each node, in all the products of one step
MOST_GAIN = 1e4  # of the lowest eigenvalue; more would cost the others their digits
MARGIN = 0.01  # of the damped interval, at both ends


def lifting_map(matrix: sparse.csr_array, k: int, rng: np.random.Generator) -> tuple[Map, int]:
    """A map whose top eigenvectors are the ``k`` lowest of a matrix of norm 1, and its degree."""
    n = matrix.shape[0]
    estimates, shares = _ritz_values(matrix, rng)
    # The wanted eigenvalues must lie below the cut. A Ritz value is no less than the eigenvalue of
    # its rank; and the start's share below it, times n, is a χ² count of the eigenvalues there.
    counts = n * shares.cumsum()
    rank = min(k, int(counts.searchsorted(3 * k + 30)) + 1)
    if rank >= len(estimates) - 1:
        return lambda x: 2 * x - matrix @ x, 1
    margin = MARGIN * (estimates[-1] - estimates[rank])
    cut = estimates[rank] + margin
    top = estimates[-1] + margin
    centre = (top + cut) / 2
    radius = (top - cut) / 2
    gain_a_degree = np.arccosh((centre - estimates[0]) / radius)
    highest = min(np.arccosh(MOST_GAIN) / gain_a_degree, ENTRIES_A_STEP * n / matrix.nnz)
    degree = max(int(highest), 1)
    if degree % 2 == 0:  # if odd, it sends eigenvalues above the estimated top down
        degree -= 1
    identity = sparse.eye_array(n, format="csr")
    doubled = (centre * identity - matrix) * (2 / radius)

    def chebyshev(x: Array) -> Array:
        before = x
        term = doubled @ x / 2
        for _ in range(degree - 1):
            following = doubled @ term
            following -= before
            before = term
            term = following
        return term

    return chebyshev, degree


def _ritz_values(matrix: sparse.csr_array, rng: np.random.Generator) -> tuple[Array, Array]:
    """The matrix's eigenvalues within a small Krylov space, and the start's share in each."""
    basis = np.empty((PROBE_STEPS, matrix.shape[0]))
    projected = np.zeros((PROBE_STEPS, PROBE_STEPS))
    vector = rng.standard_normal(matrix.shape[0])
    for size in range(1, PROBE_STEPS + 1):
        known = basis[:size]
        known[-1] = vector / np.linalg.norm(vector)
        vector = matrix @ known[-1]
        for _ in range(2):  # once leaves too much rounding
            overlaps = known @ vector
            vector -= overlaps @ known
            projected[size - 1, :size] += overlaps
        if np.linalg.norm(vector) < 1e-8:
            break
    values, vectors = np.linalg.eigh(projected[:size, :size])
    return values, vectors[0] ** 2
