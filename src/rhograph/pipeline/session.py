"""One invocation of Snakemake: its config, and the key of each job that its rules describe."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

from pydantic import BaseModel

from rhograph.errors import InputError
from rhograph.pipeline import store
from rhograph.pipeline.config import config_layers, merge_layers, overlay, validate
from rhograph.pipeline.engine import Engine, Paths
from rhograph.pipeline.fingerprint import content_digest
from rhograph.pipeline.job import STORE, THREADS, is_entry, leaves, make_job
from rhograph.pipeline.manifest import Manifest
from rhograph.pipeline.placement import automatic_device
from rhograph.pipeline.settings import Config

type Wildcards = Mapping[str, str]
VARIANT = "config_variant"  # a wildcard of our own, which hands a variant down to a job's inputs
UNCHANGED = "{}"
WILDCARD = re.compile(r"{(\w+)(?:,(?:[^{}]|{[^{}]*})*)?}")  # with or without a constraint


@contextmanager
def stopping() -> Iterator[None]:
    """End Snakemake with one line on a mendable error; it would print a traceback."""
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(f"rhograph: {error}")


class Session:
    """Answers the input and param functions of the rules.

    Snakemake calls those with a job's wildcards, among them its ``key``. To compute a key, the
    session calls them itself, with the wildcard ``VARIANT`` in the key's place.
    """

    latest: ClassVar[Session]

    def __init__(self, engine: Engine, home: Path) -> None:
        Session.latest = self
        self.engine = engine
        self.layers = config_layers([home, engine.folder, Path.cwd()], engine.config_files)
        if engine.is_main:
            self.manifest = Manifest(merge_layers(self.layers, engine.config_overrides))
        else:
            self.manifest = Manifest.read()
        self.sections: dict[str, type[BaseModel]] = {}
        self._variant_config = cache(self._check_config)
        self._content_digest = cache(content_digest)
        # A user's Snakefile has yet to declare its sections, so their keys are checked later.
        values = self.manifest.values
        self.base = validate({key: values[key] for key in values if key in Config.model_fields})

    def config(self, wildcards: Wildcards) -> Config:
        """The checked config that the job with these wildcards is planned under."""
        return self._variant_config(self.variant(wildcards))

    def _check_config(self, variant: str) -> Config:
        for file in self.engine.config_files:
            if file.resolve() not in self.layers:
                raise InputError(f"put `configfile:` for {file} above the include of the rules")
        return validate(overlay(self.manifest.values, json.loads(variant)), self.sections)

    def variant(self, wildcards: Wildcards) -> str:
        """The changes to the config that the job with these wildcards is planned under."""
        if VARIANT in wildcards:
            return wildcards[VARIANT]
        _, variant = self.manifest.origins.get(_text(wildcards), ("", UNCHANGED))
        return variant

    def device(self, wildcards: Wildcards) -> str:
        """Where the job with these wildcards trains: ``"cpu"`` or ``"cuda"``."""
        if (device := self.config(wildcards).device) != "auto":
            return device
        if self.manifest.automatic_device is None:
            found = automatic_device(self.engine.gpu_requested, self.engine.on_cluster)
            self.manifest.automatic_device = found
        return self.manifest.automatic_device

    def trains_on_gpu(self, wildcards: Wildcards) -> bool:
        """Whether the job with these wildcards, its key among them, has the device ``"cuda"``."""
        origin = self.manifest.origins.get(_text(wildcards))
        return origin is not None and self.manifest.jobs[origin[0]].on_gpu

    def entry(self, rule: str, wildcards: Wildcards, variant: str) -> str:
        """The folder in the store for one job of a rule. Its name holds the job's key."""
        request = _text({**wildcards, VARIANT: variant, "rule": rule})
        if request not in self.manifest.entries:
            self.manifest.entries[request] = self._plan(rule, wildcards, variant)
        return self.manifest.entries[request]

    def wildcard_names(self, rule: str) -> list[str]:
        """The wildcards that choose one job of a rule."""
        return WILDCARD.findall(self._name_pattern(rule))

    def _name_pattern(self, rule: str) -> str:
        """The ``STAGE/LABEL`` that the rule gave to ``stored``."""
        outputs = self.engine.outputs(rule) if self.engine.has_rule(rule) else []
        if len(outputs) != 1 or "-{key" not in outputs[0]:
            raise InputError(f"{rule} must be a rule whose one output is stored(...)")
        return outputs[0].removeprefix(f"{STORE}/").rpartition("-{key")[0]

    def _plan(self, rule: str, wildcards: Wildcards, variant: str) -> str:
        self._variant_config(variant)
        inputs, params, unnamed = self.engine.evaluate(rule, {**wildcards, VARIANT: variant})
        if unnamed:
            raise InputError(f"{rule}: name each input and param; they become keywords of its call")
        if (threads := self.engine.threads(rule)) > 1:
            params[THREADS] = threads
        name = WILDCARD.sub(lambda found: wildcards[found[1]], self._name_pattern(rule))
        folders = tuple(dict.fromkeys([str(self.engine.folder), str(Path.cwd())]))
        job = make_job(name, inputs, params, folders, self._content_digest)

        self.manifest.jobs[job.entry] = job
        self.manifest.origins.setdefault(_text({**wildcards, "key": job.key}), [job.entry, variant])
        if self.engine.is_running and store.set_aside_if_damaged(Path(job.entry)):
            print(f"{job.entry} is damaged and will be recomputed", file=sys.stderr)
        return job.entry

    def as_inputs(self, consumer: Wildcards, find: Callable[[], Paths]) -> Paths:
        """What Snakemake is told that a job reads. ``find`` gives the entries that it does read."""
        if VARIANT in consumer or not self.engine.is_running:
            return find()
        origin = self.manifest.origins.get(_text(consumer))
        if origin is None:
            entries = find()
            self.engine.insist_on([entry for entry in leaves(entries) if not Path(entry).exists()])
            return _renewed(entries)
        # A stored result needs nothing, so no date and no missing input can make it run again.
        is_settled = Path(origin[0]).exists() and not self.engine.is_forcing
        return [] if is_settled else find()

    def inputs_of(self, target: str, changes: Mapping[str, Any] | None = None) -> list[str]:
        """What a rule without wildcards reads, if the config has these changes."""
        variant = {VARIANT: _text(changes or {})}
        paths = self.engine.all_inputs(target, variant)
        for path in paths:  # it grows by what a user's plain rules read
            for rule, wildcards in [] if is_entry(path) else self.engine.makers(path):
                behind = self.engine.all_inputs(rule, wildcards | variant)
                paths += [found for found in behind if found not in paths]
        return paths

    def plan_everything(self) -> None:
        """Put the jobs of every target into the manifest, for either device."""
        for device in "cpu", "cuda":
            self.manifest.automatic_device = device
            self.manifest.entries.clear()
            for target in self.engine.targets():
                self.inputs_of(target)


def _renewed(entries: Paths) -> Paths:
    """Date stored results today, so that an output with a fixed name is made from them again.

    Snakemake would otherwise call it up to date after the config is switched back.
    """
    for entry in [entries] if isinstance(entries, str) else entries:
        for path in Path(entry), Path(entry, ".snakemake_timestamp"):
            with suppress(FileNotFoundError):
                os.utime(path)
    return entries


def _text(values: Mapping[str, Any]) -> str:
    return json.dumps(dict(values), sort_keys=True)
