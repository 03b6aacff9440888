"""Single trainings on one thread, set-up included."""

from trainings import training_cases


def cases(scratch):
    yield from training_cases("cpu")
