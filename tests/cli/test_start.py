"""A command on a small file spends its time importing, so it imports only what it uses."""

import subprocess
import sys

import pytest

REPORTING = """
import sys
from rhograph.cli.main import main

try:
    main()
finally:
    print(*sys.modules)
"""
NEVER = {"torch", "sklearn", "numba", "pyamg", "matplotlib", "networkx", "rich", "snakemake"}
NEVER |= {"scipy.stats", "scipy.io"}
FOR_POINTS = {"scipy.spatial", "scipy.optimize"}


def imported_by(line):
    words = [sys.executable, "-c", REPORTING, *line.split()]
    printed = subprocess.run(words, capture_output=True, text=True, check=True)
    return set(printed.stdout.splitlines()[-1].split())


@pytest.mark.parametrize(
    "line",
    [
        "info g",
        "density g --weights --out out.csv",
        "operator g --out out.npz",
        "stability g --out out.csv",
        "subsample g -n 20 --out out.csv",
    ],
)
def test_a_command_on_edges_imports_nothing_for_points_or_learning(run, line):
    run("sample --space disk -n 400 --out g")
    imported = imported_by(line)
    assert "scipy.sparse" in imported
    assert not imported & (NEVER | FOR_POINTS)


def test_sampling_imports_nothing_for_learning(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert not imported_by("sample --space disk -n 400 --out g") & NEVER
