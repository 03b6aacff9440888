"""What docs/own-study.md promises, on a study that takes no time."""

import json
import re

import pytest
from own_folder import OwnFolder
from project import REPOSITORY

SNAKEFILE = """
from rhograph.pipeline import RULES
from rhograph.studies.fields import Count, Section

include: RULES

class Settings(Section):
    factor: Count = 1

section("mine", Settings)

rule all:
    input: "latest.txt"

rule copy:
    input: entry("compute")
    output: "{name,latest}.txt"
    shell: "cp {input:q}/value.txt {output:q}"

rule compute:
    input: data="data.txt", folder="folder"
    output: stored("compute/it")
    log: logged("compute/it")
    threads: 1
    params: call="study:compute", settings=setting("mine")
    shell: RUN

rule table_mine:
    input: table("mine", entry("compute"))
    shell: PUBLISH

sweepable("mine", table="mine", y="value", lines="name")
"""
STUDY = """
{imports}
def compute(out, data, folder, factor):
    value = {value}
    (out / "value.txt").write_text(str(value))
    (out / "mine.csv").write_text(f"name,value\\nours,{{value}}\\n")
"""


class Study(OwnFolder):
    def computes(self, value, imports=""):
        self.write("study.py", STUDY.format(value=value, imports=imports))

    def value(self, *words, **options):
        self.run(*words, **options)
        return (self.root / "latest.txt").read_text()

    def refusal(self, *words):
        return " ".join(self.call("run", *words, "--cores", 1, fails=True).split())


@pytest.fixture
def study(tmp_path):
    folder = Study(tmp_path / "my study")
    folder.write("Snakefile", SNAKEFILE)
    folder.write("data.txt", "1")
    folder.write("folder/deep/a.txt", "1")
    folder.computes("factor")
    return folder


def test_every_module_behind_a_job_counts_by_content(study):
    leaves = ["package/leaf.py", "namespace/leaf.py", "../shared code/far.py"]
    study.write("package/__init__.py", "from .leaf import X")
    study.write("middle.py", "import package, far\nfrom namespace import leaf")
    for leaf in leaves:
        study.write(leaf, "X = 1")
    study.computes("middle.package.X + middle.leaf.X + middle.far.X", "import middle")
    assert study.value() == "3"
    for total, leaf in enumerate(leaves, 4):
        study.write(leaf, "X = 2")
        assert study.value() == str(total)
    study.write(leaves[0], "X = 2  # a comment")
    study.write("unused.py", "X = 3")
    assert study.run() == []


def test_declared_files_and_folders_count_by_content(study):
    study.write("../outside/b.txt", "1")
    (study.root / "folder" / "link").symlink_to(study.root.parent / "outside")
    files = ["data.txt", "folder/deep/a.txt", "folder/link/b.txt"]
    study.computes(f"sum(int(open(name).read()) for name in {files})")
    assert study.value() == "3"
    for total, name in enumerate(files, 4):
        study.write(name, "2")
        assert study.value() == str(total)
    study.write("data.txt", "2")
    assert study.run() == []


@pytest.mark.parametrize("name", ["x.json", ".hidden/x.json", "../x.json", "../shared code/x.json"])
def test_an_undeclared_file_is_refused(study, name):
    study.write(name, "1")
    study.computes(f"json.load(open({name!r}))", "import json")
    assert "x.json is not in this job's key" in study.refusal()
    assert not study.records()


def test_catching_the_refusal_does_not_help(study):
    study.write("x.db", "")
    study.computes("1", "import sqlite3\ntry: sqlite3.connect('x.db')\nexcept Exception: pass")
    assert "x.db is not in this job's key" in study.refusal()
    assert not study.records()


@pytest.mark.parametrize("name", ["other.py", "../shared code/other.py"])
def test_a_dynamic_import_is_refused(study, name):
    study.write(name, "X = 1")
    study.call("-m", "compileall", name, program="python")
    study.computes("importlib.import_module('other').X", "import importlib")
    assert "other.py is not in this job's key; name it in an import" in study.refusal()


@pytest.mark.parametrize(
    ("imports", "function"),
    [("import rhograph as rg", "rg.laplacian"), ("from rhograph import laplacian", "laplacian")],
)
def test_the_public_api_is_keyed(study, imports, function):
    study.computes(f"{function}([[0, 1], [1, 0]])[0, 0].round(3)", imports)
    assert study.value() == "0.5"
    (record,) = map(json.loads, study.records().values())
    assert "rhograph.operators.shift" in record["code"]
    assert "scipy" in record["libraries"]


def test_any_library_is_keyed_by_its_version_and_may_use_temporary_files(study):
    imports = """
import tempfile, yaml, PIL.Image, sklearn.linear_model
picture = tempfile.mkdtemp() + "/picture.png"
PIL.Image.new("L", (3, 3)).save(picture)
"""
    study.computes("yaml.safe_load('4') + PIL.Image.open(picture).width", imports)
    assert study.value() == "7"
    (record,) = map(json.loads, study.records().values())
    assert sorted(record["libraries"]) == ["PIL", "sklearn", "yaml"]
    assert all(version[0].isdigit() for version in record["libraries"].values())


def test_a_matplotlibrc_changes_nothing(study):
    study.write("matplotlibrc", "lines.linewidth: 9\ntimezone: Asia/Tokyo")
    imports = "import matplotlib.pyplot as plt, matplotlib\nmatplotlib.rc_file_defaults()"
    study.computes("plt.plot([1])[0].get_linewidth(), plt.rcParams['timezone']", imports)
    assert study.value() == "(1.5, 'UTC')"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Settings(Section)", "Settings(Section, extra='ignore')", "derive Settings from"),
        ('section("mine"', 'section("limits"', "limits is a key of rhograph's own"),
        ("study:compute", "stuyd:compute", "there is no module stuyd"),
        ("study:compute", "folder.absent:compute", "there is no module folder.absent"),
        ("study:compute", "study:comptue", "study has no function comptue"),
        ("study:compute", "wave:compute", "the name of Python's own module wave"),
    ],
)
def test_a_fault_in_the_snakefile_is_named(study, old, new, message):
    study.write("wave.py", "")
    study.replace("Snakefile", old, new)
    assert message in study.refusal()


def test_a_typo_in_the_section_is_named(study):
    study.write("config.yaml", "mine: {facter: 2}")
    assert "unknown key mine.facter (did you mean factor?)" in study.refusal()


@pytest.mark.parametrize("options", [{}, {"program": "snakemake", "command": ()}])
def test_a_fixed_name_is_never_stale(study, options):
    for factor in 2, 3, 2:
        study.write("config.yaml", f"mine: {{factor: {factor}}}")
        assert study.value(**options) == str(factor)
    assert len(study.records()) == 2
    assert study.run(**options) == []


def test_a_sweep(study):
    study.computes("10 * factor")
    study.write("config.yaml", "sweeps: {size: {parameter: mine.factor, values: [1, 2]}}")
    study.run()
    assert study.run("sweeps") == ["collect_sweep", "compute", "figure", "table"]
    assert study.table("sweep_size").splitlines()[1:] == ["1,ours,10", "2,ours,20"]


def test_why_and_prune(study):
    study.run()
    (old,) = study.records()
    study.computes("2 * factor")
    assert "compute (it): module study changed" in study.call("store", "why")
    study.run()
    (new,) = study.records().keys() - {old}
    study.call("store", "prune", "--delete")
    assert list(study.records()) == [new]


def test_threads_are_the_rules_own_whatever_the_cores(study):
    study.computes("os.environ['OMP_NUM_THREADS']", "import os")
    assert study.value(cores=2) == "1"
    study.replace("Snakefile", "threads: 1", "threads: 2")
    assert study.value(cores=1) == "2"
    assert study.run(cores=2) == []


def test_libraries_keep_to_the_rules_threads_whatever_the_environment(study):
    imports = "import scipy.linalg, threadpoolctl\nfrom rhograph._cores import cores"
    pools = "(pool['num_threads'] for pool in threadpoolctl.threadpool_info())"
    study.computes(f"cores(), max{pools}", imports)
    assert study.value(cores=2, env={"OPENBLAS_NUM_THREADS": "2"}) == "(1, 1)"


def test_the_study_in_the_manual(tmp_path):
    page = (REPOSITORY / "docs" / "own-study.md").read_text("utf-8")
    folder = OwnFolder(tmp_path)
    for name, text in re.findall(r"^`([\w.]+)`:\n\n```\w+\n(.*?)^```", page, re.M | re.S):
        folder.write(name, text)
    assert folder.run() == ["count_hubs", "generate_dataset", "table"]
    assert re.fullmatch(r"dataset,hubs\ngenerated,\d+\n", folder.table("hubs"))
