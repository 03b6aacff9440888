"""Whole ``snakemake --cores 2`` runs, for the groups that time the workflow."""

import json
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from harness import REPOSITORY, Finished, command


def snakemake(folder: Path, *words: object) -> Callable[[], Finished]:
    """A run with its results in this folder."""
    return partial(command, "snakemake", "-c2", "-d", folder, *words, cwd=REPOSITORY)


def configured(folder: Path, config: dict) -> Path:
    """Make a working folder whose config has these changes."""
    folder.mkdir()
    (folder / "config.yaml").write_text(json.dumps(config))
    return folder


def planetoid_folder() -> str:
    """Where the citation graphs are, so that no row times their download."""
    if not (folder := os.environ.get("RHOGRAPH_PLANETOID")):
        sys.exit("set RHOGRAPH_PLANETOID to a folder with the Planetoid files")
    return folder
