# The data sets of the config, stored in one form for all studies.


import re

from rhograph.pipeline.fingerprint import digest
from rhograph.pipeline.resources import unpacked_megabytes
from rhograph.pipeline.settings import OwnCall

PLANETOID_MEGABYTES = {"cora": 1, "citeseer": 1.5, "pubmed": 9}
CALLED_MEGABYTES = 9  # what a function will return is not known


wildcard_constraints:
    dataset=r"\w+",
    seed=r"\d+",


def _label(name):
    """A data set's name as a wildcard. One that a file name cannot hold gets a hash of it."""
    plain = re.sub(r"[^A-Za-z0-9_]+", "_", name).strip("_")[:50]
    return plain if plain == name else f"{plain}_{digest(name)[:6]}"


def _datasets(wildcards):
    """Each item of `datasets`, by its label."""
    items = configured(wildcards).datasets
    return {_label(item if isinstance(item, str) else item.name): item for item in items}


def each_dataset(wildcards):
    """Values for the wildcard `dataset`: one for each data set of the config."""
    return list(_datasets(wildcards))


def dataset_names(wildcards):
    """A param: the names of the config's data sets, as the user wrote them."""
    return [item if isinstance(item, str) else item.name for item in _datasets(wildcards).values()]


def dataset_name(wildcards):
    """A param: the name of the data set that the wildcard `dataset` stands for."""
    return dataset_names(wildcards)[each_dataset(wildcards).index(wildcards.dataset)]


def _stored(wildcards, label):
    if label in PLANETOID_MEGABYTES:
        return entries("download_planetoid", dataset=label)(wildcards)
    if label in ("generated", "digits"):
        return entries("generate_dataset", dataset=label)(wildcards)
    if isinstance(_datasets(wildcards).get(label), OwnCall):
        return entries("call_dataset", dataset=label)(wildcards)
    return entries("read_dataset", dataset=label)(wildcards)


def stored_dataset(wildcards):
    """An input: the data set that the wildcard `dataset` stands for."""
    found = _stored(wildcards, wildcards.dataset)
    return found[0] if found else []


def stored_datasets(wildcards):
    """An input: every data set of the config."""
    return [path for label in each_dataset(wildcards) for path in _stored(wildcards, label)]


def _own(wildcards, label=None):
    """The files of a user's data set, and the settings that they are read with."""
    with stopping():
        return _datasets(wildcards)[label or wildcards.dataset].files_and_settings()


def _own_files(wildcards):
    files, _ = _own(wildcards)
    return {name: ancient(str(path)) for name, path in files.items()}  # their content is in the key


def _reader(wildcards):
    with stopping():
        is_tu_folder = _datasets(wildcards)[wildcards.dataset].is_tu_folder
    return "rhograph.datasets.own_graphs:store" if is_tu_folder else "rhograph.datasets.own:store"


def _declared_files(item):
    """An input: the `files` that a model or a data set's function reads."""
    return [ancient(str(path.expanduser())) for path in item.files]


def dataset_megabytes(wildcards, label=None):
    """About the size of the data set that the wildcard `dataset` stands for, if there is one."""
    label = label or wildcards.get("dataset")
    if isinstance(_datasets(wildcards).get(label, ""), str):
        return PLANETOID_MEGABYTES.get(label, 1 if label else 0)
    if isinstance(_datasets(wildcards)[label], OwnCall):
        return CALLED_MEGABYTES
    files, _ = _own(wildcards, label)
    return sum(map(unpacked_megabytes, files.values()))


def all_datasets_megabytes(wildcards):
    """About the size of the largest data set of the config."""
    return max(dataset_megabytes(wildcards, label) for label in each_dataset(wildcards))


def _planetoid_source(wildcards):
    """The code pins the files' digests, so where they come from cannot change the result."""
    return {"source": os.environ.get("RHOGRAPH_PLANETOID") or configured(wildcards).planetoid}


rule download_planetoid:
    """Download Cora, Citeseer or Pubmed, and check each file."""
    output:
        stored("download_planetoid/{dataset}"),
    log:
        logged("download_planetoid/{dataset}"),
    localrule: True
    params:
        call="rhograph.datasets.planetoid:store",
        name="{dataset}",
        context=_planetoid_source,
    shell:
        RUN


rule generate_dataset:
    """Make a built-in data set, which needs no download."""
    output:
        stored("generate_dataset/{dataset}"),
    log:
        logged("generate_dataset/{dataset}"),
    group:
        "generate_dataset"
    resources:
        **needs(),
    params:
        call="rhograph.datasets.builtin:{dataset}",
    shell:
        RUN


rule read_dataset:
    """Read a user's own graph, labels and features, or a TU folder of graphs."""
    input:
        unpack(_own_files),
    output:
        stored("read_dataset/{dataset}"),
    log:
        logged("read_dataset/{dataset}"),
    resources:
        **needs(),
    params:
        call=_reader,
        settings=lambda wildcards: _own(wildcards)[1],
    shell:
        RUN


rule call_dataset:
    """Call a user's function that returns PyG data."""
    input:
        unpack(_own_files),
        files=lambda wildcards: _declared_files(_datasets(wildcards)[wildcards.dataset]),
    output:
        stored("call_dataset/{dataset}"),
    log:
        logged("call_dataset/{dataset}"),
    resources:
        **needs(),
    params:
        call="rhograph.datasets.called:store",
        further_modules=lambda wildcards: [_datasets(wildcards)[wildcards.dataset].module],
        settings=lambda wildcards: _own(wildcards)[1],
    shell:
        RUN
