"""Rejection sampling in blocks draws what it would draw at once."""

import numpy as np
import pytest

from rhograph.densities import base
from rhograph.densities.shaped import random_density
from rhograph.spaces.named import SPACES


@pytest.mark.parametrize("space", SPACES)
def test_a_sample_does_not_depend_on_the_size_of_a_block(space, monkeypatch):
    density = random_density(SPACES[space], "field", seed=0)
    monkeypatch.setattr(base, "BLOCK", 2**30)
    at_once = density.sample(500, seed=1)
    monkeypatch.setattr(base, "BLOCK", 97)
    assert np.array_equal(density.sample(500, seed=1), at_once)
