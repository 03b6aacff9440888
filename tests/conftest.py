import os

for library in ("OMP", "MKL", "OPENBLAS"):  # the tests run side by side, one to a core
    os.environ.setdefault(f"{library}_NUM_THREADS", "1")

from pathlib import Path  # noqa: E402

import numpy as np  # noqa: E402
import pytest  # noqa: E402
from project import Project  # noqa: E402


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def folder_from(variable):
    if not Path(os.environ.get(variable) or "/nonexistent").is_dir():
        pytest.skip(f"{variable} names no folder")
    return Path(os.environ[variable])


@pytest.fixture(scope="session")
def planetoid():
    return folder_from("RHOGRAPH_PLANETOID")


@pytest.fixture(scope="session")
def real_graphs():
    return folder_from("RHOGRAPH_TEST_GRAPHS")


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """A copy of the repository in which a tiny study has run. Tests must not change it."""
    project = Project.fresh(tmp_path_factory.mktemp("finished") / "my project")
    project.run()
    return project


@pytest.fixture
def project(finished, tmp_path):
    """A copy of ``finished`` to work in."""
    return finished.copy(tmp_path / "my project")


@pytest.fixture
def fresh(tmp_path):
    """A copy of the repository in which nothing has run."""
    return Project.fresh(tmp_path / "fresh project")
