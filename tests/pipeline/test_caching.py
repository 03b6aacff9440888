"""What reruns and what does not, through real Snakemake runs."""

import json
import os
import shutil
from importlib.metadata import version

AFTER_PNET = ["pretrain_pnet", "summarize_citation", "table", "train_cnet", "train_cnet"]


def test_comments_dates_and_lost_metadata_rerun_nothing(project):
    project.edit("nn/cnet.py", "class CNet(TwoLayerGCN):", "# a remark\n\nclass CNet(TwoLayerGCN):")
    project.edit("operators/shift.py", "Shift operators and", "Other words, and")
    for path in [*project.root.rglob("*.py"), *project.store.glob("sample_circles/**/*")]:
        path.touch()
    assert project.run() == []
    shutil.rmtree(project.root / ".snakemake")
    assert project.run() == []


def test_one_more_seed_trains_only_it_and_switching_back_is_free(project):
    before = project.table()
    project.configure(seeds=3)
    assert project.run() == ["summarize_citation", "table", "train_cnet"]
    assert project.table() != before
    project.configure()
    shutil.rmtree(project.root / ".snakemake")
    assert project.run() == []
    assert project.table() == before


def test_a_plot_edit_redraws_only_that_figure(project):
    assert project.run("figure_curves") == ["figure"]
    picture = project.root / "results/figures/curves.png"
    before = picture.read_bytes()
    project.edit("studies/citation/figure_curves.py", "alpha=0.1", "alpha=0.95")
    assert project.run("figure_curves", "table_accuracy") == ["figure"]
    assert picture.read_bytes() != before


def test_a_pnet_setting_reruns_what_depends_on_it(project):
    project.configure(pnet={"hidden": 8})
    assert project.run() == AFTER_PNET


def test_an_imported_module_counts_whatever_its_date_and_size(project):
    before, module = project.table(), project.root / "src/rhograph/nn/pnet.py"
    project.call("-m", "compileall", "-q", "src", program="python")
    stamp = module.stat()
    project.edit("nn/pnet.py", "+ 1e-3", "+ 9e-1")
    os.utime(module, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert project.run() == AFTER_PNET
    assert project.table() != before
    project.edit("nn/pnet.py", "+ 9e-1", "+ 1e-3")
    assert project.run() == []
    assert project.table() == before


def test_a_missing_input_does_not_rerun_stored_results(project):
    shutil.rmtree(project.store / "pretrain_pnet")
    project.configure(seeds=3)
    assert project.run() == ["pretrain_pnet", "summarize_citation", "table", "train_cnet"]


def test_the_number_of_cores_changes_no_digit(finished, fresh):
    eight = fresh.copy(fresh.root.with_name("eight"))
    fresh.run(cores=1)
    eight.run(cores=8)
    assert fresh.table() == eight.table() == finished.table()


def test_a_record_says_what_made_the_result(finished):
    record = json.loads(next(finished.store.glob("train_cnet/*seed1*/record.json")).read_text())
    assert (record["format"], record["params"]["seed"], record["params"]["lr"]) == (1, 1, 0.01)
    assert record["libraries"]["torch"] == version("torch")
    assert "rhograph.nn.cnet" in record["code"]
    assert len(record["code_key"]) == 16


def test_a_failed_run_leaves_no_stale_table_and_caches_nothing(project):
    project.configure(datasets=["cora"], planetoid="no such folder")
    output = project.call("table_accuracy", "--cores", 1, fails=True)
    assert output.count("cannot read no such folder/ind.cora.allx") == 1
    assert "Traceback" not in output
    assert not list(project.store.glob("download_planetoid/*"))
    assert not list(project.root.glob("results/tables/*"))


def test_a_bad_config_stops_before_any_job(fresh):
    output = fresh.call("--cores", 1, "--config", "sedes=3", fails=True)
    assert "unknown key sedes (did you mean seeds?)" in output
    assert not fresh.records()


def test_the_demo_publishes_apart_and_the_report_has_captions(project):
    before = project.table()
    project.configure(demo={"datasets": ["digits"], "seeds": 1})
    project.run("demo")
    assert "digits" in project.table(folder="results/demo")
    assert project.table() == before
    assert len(list(project.root.glob("results/demo/figures/*"))) == 10
    project.call("demo", "--report", "report.html")
    report = (project.root / "report.html").read_text()
    assert "Accuracy and loss by epoch" in report
    assert '{"table": "accuracy.html"}' in report
