"""The start of a run: what is checked, frozen and cleared away before any job."""

import shutil
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from rhograph.errors import InputError
from rhograph.pipeline import store
from rhograph.pipeline.engine import Step
from rhograph.pipeline.job import Job
from rhograph.pipeline.publish import withdraw_if_stale
from rhograph.pipeline.session import Session


@dataclass
class Run:
    """A run that has started."""

    pending: dict[str, int]  # the entries to be made, each with the minutes that its rule allows
    publications: list[tuple[str, str]]  # each entry to be published, and its folder
    headlines: list[tuple[str, str]]  # of those, the first table of each target
    lock: ExitStack

    latest: ClassVar[Run | None] = None  # holding on to it keeps the lock
    watchers: ClassVar[list[Callable[[Run], None]]] = []  # each is called before the first job


def start(session: Session, folders: Mapping[str, str]) -> None:
    """Take the lock, freeze the jobs, and remove what the run is going to replace.

    ``folders`` says, for each shell command that publishes, where it publishes to.
    """
    session.config({})  # a run of a user's plain rules has not checked it yet
    jobs = session.manifest.jobs
    steps = session.engine.steps()
    keyed = {step.outputs[0]: step for step in steps if step.outputs and step.outputs[0] in jobs}
    for entry, step in keyed.items():
        if step.runs:
            _check_gpus(jobs[entry], step, session.engine.on_cluster)

    lock = ExitStack()
    lock.enter_context(store.lock())
    session.manifest.write()
    for entry, step in keyed.items():
        if step.forced:
            shutil.rmtree(entry, ignore_errors=True)
    publications = []
    headlines = []
    for step in steps:
        if step.command in folders:
            own = [(entry, folders[step.command]) for entry in step.inputs]
            tables = [(entry, to) for entry, to in own if Path(entry).parent.name == "table"]
            publications += own
            headlines += tables[:1]
    for entry, folder in publications:
        withdraw_if_stale(Path(entry), Path(folder))
    for entry in jobs:
        store.print_notes(Path(entry))
    pending = {entry: step.minutes for entry, step in keyed.items() if not Path(entry).exists()}
    Run.latest = Run(pending, publications, headlines, lock)
    for watcher in Run.watchers:
        watcher(Run.latest)


def _check_gpus(job: Job, step: Step, on_cluster: bool) -> None:
    if step.gpus > job.on_gpu:
        raise InputError(f"{job.stage} would leave a GPU idle; do not reserve one for it")
    if on_cluster and job.on_gpu and not step.gpus:
        raise InputError(
            "device is cuda, but this profile requests no GPU; "
            "use profiles/slurm-gpu or --resources gpu=1, or set device to auto"
        )
