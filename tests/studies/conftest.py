"""Small inputs for the studies' jobs."""

import shutil

import pytest

from rhograph.datasets import builtin
from rhograph.estimation.shipped import WEIGHTS


@pytest.fixture(scope="session")
def job(tmp_path_factory):
    """Call a job's function on a new folder, and return the folder."""

    def call(function, /, *arguments, **parameters):
        out = tmp_path_factory.mktemp(function.__name__)
        function(out, *arguments, **parameters)
        return out

    return call


@pytest.fixture(scope="session")
def shipped_weights(tmp_path_factory):
    folder = tmp_path_factory.mktemp("weights")
    shutil.copy(WEIGHTS, folder / "density.safetensors")
    return folder


@pytest.fixture(scope="session")
def small_dataset(job):
    return job(builtin.generated, n=300, classes=3, words=40)
