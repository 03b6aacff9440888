"""What a run has settled. Jobs read it from a file, so an edit of the config cannot reach them."""

import json
from dataclasses import dataclass, field, fields
from typing import Any

from rhograph.io.atomic import atomic_path
from rhograph.pipeline.job import STORE, Job

MANIFEST = STORE / ".manifest.json"


@dataclass
class Manifest:
    """The config and the jobs of one run.

    A variant is the JSON text of some changes to the config, as a sweep or the demo makes them.
    """

    values: dict[str, Any]  # the config as it was written
    automatic_device: str | None = None
    jobs: dict[str, Job] = field(default_factory=dict)  # by entry
    entries: dict[str, str] = field(default_factory=dict)  # by rule, wildcards and variant
    origins: dict[str, list[str]] = field(default_factory=dict)  # entry and variant, by wildcards

    def write(self) -> None:
        """Replace the manifest of the working folder."""
        names = [item.name for item in fields(Job)]
        jobs = {
            entry: {name: getattr(job, name) for name in names} for entry, job in self.jobs.items()
        }
        with atomic_path(MANIFEST) as partial:
            partial.write_text(json.dumps(vars(self) | {"jobs": jobs}, default=str))

    @classmethod
    def read(cls) -> Manifest:
        """The manifest of the latest run in the working folder."""
        stored = json.loads(MANIFEST.read_text())
        jobs = {entry: Job(**job) for entry, job in stored.pop("jobs").items()}
        return cls(jobs=jobs, **stored)
