"""Making a user's model repeatable."""

import random

import numpy as np
import torch


def seed_everything(seed: int) -> None:
    """Seed each global generator that a model may draw from."""
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002
    torch.manual_seed(seed)
