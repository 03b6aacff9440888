"""The rules as Snakemake's own options show them, and what they ask of a scheduler."""

import re
import shutil
from collections import Counter

import pytest
from project import REPOSITORY, Project
from ruamel.yaml import YAML

from rhograph.pipeline import resources


@pytest.fixture(scope="module")
def shipped(tmp_path_factory):
    """A copy of the repository with the shipped config."""
    project = Project.fresh(tmp_path_factory.mktemp("shipped") / "project")
    shutil.copy(REPOSITORY / "config.yaml", project.root)
    return project


def requests(project, *words):
    """The resources of each job of a dry run, by its rule and label."""
    output = project.call("-n", *words)
    found = re.findall(r"output: results/store/(\S+)-\w{16}.*?resources: (.*?)\n", output, re.S)
    return {job: dict(re.findall(r"(\w+)=([^,]+)", listed)) for job, listed in found}


def test_requests_follow_the_data_and_only_trainings_get_a_gpu(shipped):
    asked = requests(shipped, "all", "candidates", "search", "--profile", "profiles/slurm-gpu")
    cora = asked["train_cnet/cora-seed0"]
    pubmed = asked["train_cnet/pubmed-seed0"]
    assert int(cora["mem_mb"]) < int(pubmed["mem_mb"])
    assert int(cora["runtime"]) <= int(pubmed["runtime"])
    with_gpu = {job.partition("/")[0] for job, wanted in asked.items() if "gpu" in wanted}
    rules = {job.partition("/")[0] for job in asked}
    assert with_gpu == {rule for rule in rules if re.match("(pre)?train_|search_", rule)}


def test_requests_double_on_a_retry():
    assert resources.memory(9, 2, gpu=False) == 2 * resources.memory(9, 1, gpu=False)
    assert resources.time_limit(1, 4, attempt=2) == 2 * resources.time_limit(1, 4, attempt=1)


def test_resources_can_be_set_by_rule(shipped):
    asked = requests(shipped, "table_accuracy", "--set-resources", "train_cnet:mem_mb=7777")
    changed = {job.partition("/")[0] for job, one in asked.items() if one.get("mem_mb") == "7777"}
    assert changed == {"train_cnet"}


def test_everything_takes_tens_of_submissions(shipped):
    counts = Counter(job.stage for job in shipped.jobs("all"))
    del counts["download_planetoid"]
    sizes = YAML().load(REPOSITORY / "profiles/default/config.yaml")["group-components"]
    assert counts.total() > 150
    assert sum(-(-count // sizes.get(stage, 1)) for stage, count in counts.items()) < 50


def test_the_estimators_chain_starts_before_any_training(shipped):
    priorities = {}
    for job in re.split(r"rule (?=\w+:\n)", shipped.call("-n", "all"))[1:]:
        priority = re.search(r"priority: (\d+)", job)
        priorities[job.partition(":")[0]] = int(priority[1]) if priority else 0
    chain = min(priorities["sample_corpus"], priorities["pretrain_estimator"])
    assert chain > max(value for rule, value in priorities.items() if rule.startswith("train_"))


def test_no_figure_or_table_loads_torch_and_no_training_loads_plots(shipped):
    for job in shipped.jobs("all", "search", "candidates"):
        assert not ("torch" in job.libraries and job.stage in ("figure", "table")), job.function
        assert ("matplotlib" in job.libraries) == (job.stage == "figure"), job.function


def test_rules_say_what_they_do_and_the_graph_is_whole_after_a_run(project):
    listed = project.call("--list").splitlines()
    assert (
        "train_cnet (Train CNet-1 to 4 and their controls on one data set with one seed.)" in listed
    )
    graph = project.call("table_accuracy", "--rulegraph")
    assert re.findall(r'label = "(\w+)"', graph) == [
        "table_accuracy",
        "table",
        "summarize_citation",
        "train_cnet",
        "generate_dataset",
        "pretrain_pnet",
        "sample_circles",
    ]
