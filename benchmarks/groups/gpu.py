"""The trainings of the group `training`, on a GPU. Without one there is nothing to time."""

import torch
from trainings import training_cases


def cases(scratch):
    if torch.cuda.is_available():
        yield from training_cases("cuda")
