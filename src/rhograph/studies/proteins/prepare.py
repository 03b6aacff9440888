"""The graphs and their densities, made once for all trainings."""

from pathlib import Path

import numpy as np

from rhograph.datasets.graph_set_density import graph_set_density
from rhograph.datasets.own_graphs import read_tu_folder


def prepare(out: Path, files: Path) -> None:
    """Store a TU folder's graphs, and the learned estimate of the density within each."""
    data = read_tu_folder(files)
    data.save(out)
    np.save(out / "density.npy", graph_set_density(data, "learned"))
