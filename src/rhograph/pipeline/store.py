"""The store: one folder a result, which appears whole or not at all and is checked when read."""

import fcntl
import json
import os
import platform
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from rhograph.errors import InputError
from rhograph.io.notes import note
from rhograph.pipeline.fingerprint import digest, file_digest
from rhograph.pipeline.job import FORMAT, KEYED, STORE, Job

RECORD = "record.json"
PARTIAL = STORE / ".partial"
DAMAGED = STORE / ".damaged"
CHECKPOINTS = STORE / ".checkpoints"


class DamagedError(InputError):
    """A stored result is not what was written."""


def read_record(entry: Path) -> dict[str, Any]:
    """An entry's record, checked against the key in the entry's name."""
    try:
        record = json.loads((entry / RECORD).read_bytes())
        intact = entry.name.endswith(digest({name: record[name] for name in KEYED}))
        intact = intact and record["seal"] == digest(record["contents"])
    except FileNotFoundError, ValueError, KeyError, TypeError:
        intact = False
    if not intact:
        raise _damaged(entry / RECORD)
    if record["format"] > FORMAT:
        raise InputError(f"{entry} has format {record['format']}; upgrade rhograph to open it")
    return record


def verify(entry: Path) -> dict[str, Any]:
    """The record, after checking every file of the entry against it."""
    record = read_record(entry)
    for name, expected in record["contents"].items():
        if not (entry / name).is_file() or file_digest(entry / name) != expected:
            raise _damaged(entry / name)
    return record


def file_names(entry: Path) -> list[str]:
    """The files that a job wrote, at any depth."""
    names = [str(file.relative_to(entry)) for file in entry.rglob("*") if file.is_file()]
    return sorted(set(names) - {RECORD, ".snakemake_timestamp"})


def print_notes(entry: Path) -> None:
    """Print what reading a user's files had to say, which their job kept in ``notes.txt``."""
    if (entry / "notes.txt").is_file():
        for line in (entry / "notes.txt").read_text("utf-8").splitlines():
            note(line)


def is_intact(entry: Path) -> bool:
    """Whether the entry is there, just as it was written."""
    try:
        verify(entry)
    except DamagedError:
        return False
    return True


def set_aside_if_damaged(entry: Path) -> bool:
    """Move a damaged entry out of the way, so that its job runs again."""
    damaged = entry.exists() and not is_intact(entry)
    if damaged:
        DAMAGED.mkdir(exist_ok=True)
        entry.rename(DAMAGED / f"{entry.name}-{uuid.uuid4().hex[:8]}")
    return damaged


@contextmanager
def lock() -> Iterator[None]:
    """Hold the store for one run. The system lets go however the process ends."""
    STORE.mkdir(parents=True, exist_ok=True)
    with (STORE / ".lock").open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"another run is active in {Path.cwd()}; wait for it to end") from None
        yield


@contextmanager
def writing(job: Job) -> Iterator[Path]:
    """Yield a private folder, and on success rename it to the job's entry with a record inside."""
    entry = Path(job.entry)
    partial = PARTIAL / uuid.uuid4().hex
    started = time.monotonic()
    partial.mkdir(parents=True)
    try:
        yield partial
        contents = {name: file_digest(partial / name) for name in file_names(partial)}
        record = job.recipe | {
            "code_key": digest(job.code),
            "python": platform.python_version(),
            "created": datetime.now(UTC).isoformat(timespec="seconds"),
            "seconds": round(time.monotonic() - started, 3),
            "contents": contents,
            "seal": digest(contents),
        }
        (partial / RECORD).write_text(json.dumps(record, indent=1))
        for name in [*contents, RECORD]:
            with (partial / name).open("rb") as handle:
                os.fsync(handle)
        entry.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.rename(entry)
        except OSError:
            if not (entry / RECORD).exists():  # else a twin of this job was first, which is as good
                raise
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _damaged(file: Path) -> DamagedError:
    return DamagedError(f"{file} is damaged; run the same command again, which recomputes it")
