"""The seconds and the peak memory of each job of a run, and their sums by study."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Thread

import pandas as pd

LOOK_SECONDS = 0.2
JOB_COMMAND = re.compile(rb"run_job\.py\0(results/store/[^\0]+)")


@contextmanager
def watching_peaks(folder: Path) -> Iterator[dict[str, float]]:
    """Yield the peak megabytes of the jobs that run in a folder meanwhile, by their entry."""
    peaks: dict[str, float] = {}
    done = Event()

    def watch() -> None:
        while not done.wait(LOOK_SECONDS):
            peaks.update(_peaks_now(folder.resolve()))

    watcher = Thread(target=watch)
    watcher.start()
    try:
        yield peaks
    finally:
        done.set()
        watcher.join()


def _peaks_now(folder: Path) -> Iterator[tuple[str, float]]:
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # it has ended, or is another user's
            if (process / "cwd").readlink() != folder:
                continue
            job = JOB_COMMAND.search((process / "cmdline").read_bytes())
            peak = re.search(r"VmHWM:\s*(\d+)", (process / "status").read_text())
            if job and peak:
                yield job[1].decode(), int(peak[1]) / 1024


def study_rows(folder: Path, peaks: dict[str, float]) -> pd.DataFrame:
    """A row for each study, slowest first, then one for all jobs and one for the longest."""
    jobs = pd.DataFrame(_jobs(folder, peaks))
    total = jobs["seconds"].sum()

    def row(task: str, own: pd.DataFrame) -> dict[str, object]:
        seconds = own["seconds"].sum()
        count = "1 job" if len(own) == 1 else f"{len(own)} jobs"
        return {
            "task": task,
            "size": f"{count}, {seconds / total:.1%} of the total",
            "seconds": round(seconds, 1),
            "megabytes": round(own["megabytes"].max()),
        }

    studies = [row(study, own) for study, own in jobs.groupby("study")]
    studies.sort(key=lambda study: study["seconds"], reverse=True)
    longest = jobs.nlargest(1, "seconds")
    ends = [row("total", jobs), row(f"longest job: {longest['name'].item()}", longest)]
    return pd.DataFrame(studies + ends)


def _jobs(folder: Path, peaks: dict[str, float]) -> Iterator[dict[str, object]]:
    for file in folder.glob("results/store/[!.]*/*/record.json"):
        record = json.loads(file.read_text())
        entry = file.parent
        yield {
            "name": f"{entry.parent.name}/{entry.name.rpartition('-')[0]}",
            "study": _study(record["function"]),
            "seconds": record["seconds"],
            "megabytes": peaks.get(str(entry.relative_to(folder)), 0),
        }


def _study(function: str) -> str:
    """The study of ``rhograph.studies.NAME``, or else the package, such as ``datasets``."""
    return function.removeprefix("rhograph.").removeprefix("studies.").partition(".")[0]
