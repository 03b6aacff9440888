"""Copying stored figures and tables to their fixed names."""

import re
from collections.abc import Iterable
from pathlib import Path

from rhograph.errors import InputError
from rhograph.io.atomic import atomic_path
from rhograph.pipeline import store

KINDS = {"figure": "figures", "table": "tables", "weight": "weights"}
SUFFIXES = {"figure": (".pdf", ".png"), "table": (".csv", ".md", ".html", ".tex", ".tabular.tex")}
PUBLISHED = re.compile(r"(?:\./)?results/(demo/)?(figure|table|weight)s/(\w+)\.[\w.]+")


def destination(entry: Path, folder: Path) -> Path:
    """Where the files of an entry are copied to, under ``folder``."""
    stage = entry.parent.name
    if stage in KINDS:
        return folder / KINDS[stage]
    return folder / stage / _label(entry)


def publish(entry: Path, folder: Path) -> list[Path]:
    """Copy each file of a checked entry, unless it is there already."""
    copies = []
    for name in store.verify(entry)["contents"]:
        copy = destination(entry, folder) / name
        if not _same(entry / name, copy):
            with atomic_path(copy) as partial:
                partial.write_bytes((entry / name).read_bytes())
        copies.append(copy)
    return copies


def withdraw_if_stale(entry: Path, folder: Path) -> None:
    """Remove copies that ``entry`` will replace, so that a run that fails leaves none behind."""
    label = _label(entry)
    names = {label + suffix for suffix in SUFFIXES.get(entry.parent.name, ())}
    for version in entry.parent.glob(f"{label}-{'?' * 16}"):
        names.update(store.file_names(version))
    for name in names:
        copy = destination(entry, folder) / name
        if not _same(entry / name, copy):
            copy.unlink(missing_ok=True)


def refuse_published_files(words: Iterable[str]) -> None:
    """Snakemake would call such a file up to date whatever had changed."""
    for word in words:
        if found := PUBLISHED.fullmatch(word):
            demo, kind, name = found.groups()
            prefix = "demo_" if demo else ""
            raise InputError(f"ask for {word} by its target's name: {prefix}{kind}_{name}")


def _label(entry: Path) -> str:
    return entry.name.rpartition("-")[0]


def _same(one: Path, other: Path) -> bool:
    return one.is_file() and other.is_file() and one.read_bytes() == other.read_bytes()
