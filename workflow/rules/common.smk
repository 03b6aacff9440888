# The words that rules are written in. docs/own-study.md shows them in use.

import itertools
import shlex

from rhograph.errors import InputError
from rhograph.pipeline.fingerprint import ROOT as PACKAGE_ROOT
from rhograph.pipeline.job import STORE
from rhograph.pipeline.resources import memory, time_limit

# Priorities. Jobs that many others wait for start first, and then long ones, so that no core idles
# at the end of a run.
_AWAITED_JOB = 2
_LONG_JOB = 1


wildcard_constraints:
    key="[0-9a-f]{16}",


# glibc otherwise hands large arrays back to the system at each step, and faults them in again.
_KEEP_FREED_MEMORY = [f"MALLOC_MMAP_THRESHOLD_={2**25}", f"MALLOC_TRIM_THRESHOLD_={2**28}"]


def _script(name):
    """The command that runs a script with this interpreter and this copy of the package."""
    path = os.pathsep.join(filter(None, [str(PACKAGE_ROOT), os.environ.get("PYTHONPATH")]))
    script = str(RHOGRAPH_HOME / "scripts" / name)
    variables = [f"PYTHONPATH={path}", "PYTHONHASHSEED=0", *_KEEP_FREED_MEMORY]
    command = shlex.join(["env", *variables, sys.executable, script])
    return command.replace("{", "{{").replace("}", "}}")


# Calls the rule's `params.call` with a folder to fill, and with its inputs and params by name.
RUN = _script("run_job.py") + " {output:q} {log:q}"
# Copies the rule's inputs to their fixed names. Such a rule has no `output`, so it always runs:
# a fixed name would look up to date to Snakemake after the config is switched back.
PUBLISH = _script("publish.py") + " results {input:q}"
PUBLISH_DEMO = _script("publish.py") + " results/demo {input:q}"


def stored(name):
    """The output `results/store/STAGE/LABEL-KEY` for the name `STAGE/LABEL`."""
    # `update` keeps Snakemake from deleting an entry that was finished while its job waited.
    return update(directory(f"{STORE}/{name}-{{key}}"))


def logged(name):
    """The log that goes with `stored(name)`."""
    return f"results/logs/{name}-{{key}}.log"


def value_of(given, wildcards):
    """A value that was given as it is, or as a function of the wildcards."""
    return given(wildcards) if callable(given) else given


def entries(rule_name, **choices):
    """An input: the results of a rule, for every combination of these values of its wildcards.

    A wildcard that is not given has the value that it has in the rule that reads the results.
    """

    def find(wildcards):
        lists = {}
        for name in SESSION.wildcard_names(rule_name):
            if name not in choices and name not in wildcards:
                raise InputError(f"give the wildcard {name} to the entry of {rule_name}")
            values = value_of(choices.get(name, wildcards.get(name)), wildcards)
            lists[name] = (
                [str(values)] if isinstance(values, str | int | float) else [*map(str, values)]
            )
        if unknown := choices.keys() - lists.keys():
            raise InputError(f"{rule_name} has no wildcard {min(unknown)}")
        variant = SESSION.variant(wildcards)
        combinations = itertools.product(*lists.values())
        return [SESSION.entry(rule_name, dict(zip(lists, one)), variant) for one in combinations]

    def as_input(wildcards):
        with stopping():
            known = _Wildcards(wildcards.items())
            return SESSION.as_inputs(known, lambda: find(known))

    return as_input


def entry(rule_name, **choices):
    """An input: the result of one job of a rule."""
    several = entries(rule_name, **choices)

    def as_input(wildcards):
        found = several(wildcards)
        return found[0] if len(found) == 1 else found

    return as_input


class _Wildcards(dict):
    """Wildcards as a dict, whose items are attributes too."""

    __getattr__ = dict.__getitem__


def section(name, model):
    """Declare a section of the config, and the pydantic model that checks it."""
    if name in type(SESSION.base).model_fields:
        sys.exit(f"rhograph: {name} is a key of rhograph's own; give your section another name")
    if model.model_config.get("extra") != "forbid":  # it would pass over a mistyped key
        sys.exit(f"rhograph: derive {model.__name__} from rhograph.studies.fields.Section")
    SESSION.sections[name] = model


def configured(wildcards):
    """The checked config of a job. In a sweep or the demo it has their changes."""
    with stopping():
        return SESSION.config(dict(wildcards.items()))


def setting(path, without=()):
    """A param: the value of a key such as `limits.sizes`, or a section without some of its keys."""

    def as_param(wildcards):
        first, *inner = path.split(".")
        value = configured(wildcards).model_dump(mode="json", include={first})[first]
        for key in inner:
            value = value[key]
        if without:
            return {key: item for key, item in value.items() if key not in without}
        return value

    return as_param


def counted(path):
    """Values for a wildcard: 0, 1, … as many as the key says."""
    return lambda wildcards: range(setting(path)(wildcards))


def number(name):
    """A param: a wildcard as a whole number."""
    return lambda wildcards: int(getattr(wildcards, name))


def chosen_device(wildcards):
    """A param: `cpu` or `cuda`. Under the name `device`, it also makes a cluster reserve a GPU."""
    with stopping():
        return SESSION.device(dict(wildcards.items()))


def needs(minutes=1, megabytes=None):
    """The resources of a job that takes about so long on small data, and whose data is so large.

    Either may be a function of the wildcards. The size defaults to that of the wildcard `dataset`.
    """
    scheduler = SESSION.base.scheduler

    def size(wildcards):
        if megabytes is not None:
            return value_of(megabytes, wildcards)
        return dataset_megabytes(wildcards)

    def gpu(wildcards):
        return SESSION.engine.gpu_requested and SESSION.trains_on_gpu(dict(wildcards.items()))

    def partition(wildcards):
        return (gpu(wildcards) and scheduler.gpu_partition) or scheduler.partition or None

    return {
        "mem_mb": lambda wildcards, attempt: memory(size(wildcards), attempt, gpu(wildcards)),
        "runtime": lambda wildcards, attempt: time_limit(
            value_of(minutes, wildcards), size(wildcards), attempt
        ),
        "gpu": lambda wildcards: 1 if gpu(wildcards) else None,
        "gpu_model": lambda wildcards: (gpu(wildcards) and scheduler.gpu_type) or None,
        "slurm_partition": partition,
        "slurm_account": lambda wildcards: scheduler.account or None,
    }
