"""Each study's job functions at a small size, and the finding that docs/results.md reports."""

import numpy as np
import pandas as pd
import pytest
from project import REPOSITORY
from ruamel.yaml import YAML
from safetensors.numpy import load_file, save_file

from rhograph.classify.recipes import Recipe
from rhograph.datasets import builtin, circles
from rhograph.densities.shaped import random_density
from rhograph.estimation.estimate import estimate_density
from rhograph.estimation.shipped import WEIGHTS
from rhograph.graphs.sampling import sample_graph
from rhograph.nn.pnet import PNet
from rhograph.spaces.named import SPACES
from rhograph.studies.barycenter import train as barycenter
from rhograph.studies.candidates import summary as candidates_summary
from rhograph.studies.candidates import train as candidates
from rhograph.studies.citation import summary as citation_summary
from rhograph.studies.citation import train as citation
from rhograph.studies.clustering import run as clustering
from rhograph.studies.convergence import run as convergence
from rhograph.studies.density import grid
from rhograph.studies.density import summary as density_summary
from rhograph.studies.limits import spectra
from rhograph.studies.pretrain import pnet as pretrain
from rhograph.studies.search import run as search
from rhograph.studies.search import summary as search_summary
from rhograph.studies.stability import run as stability
from rhograph.studies.transfer import summary as transfer_summary
from rhograph.studies.transfer import train as transfer
from rhograph.studies.tuned import summary as tuned_summary
from rhograph.studies.tuned import train as tuned

DEFAULTS = YAML(typ="safe").load(REPOSITORY / "config.yaml")


@pytest.fixture(scope="module")
def graphs(job):
    sizes = {"train": 32, "validation": 8, "test": 16, "nodes": [200, 400]}
    return job(circles.store, **DEFAULTS["circles"] | sizes)


@pytest.fixture(scope="module")
def pnet(job, graphs):
    return job(pretrain.pretrain, data=graphs, device="cpu", **DEFAULTS["pnet"] | {"epochs": 8})


@pytest.fixture(scope="module")
def dataset(job):
    return job(builtin.generated, n=400)


def read(folder, name, *keys):
    return pd.read_csv(folder / f"{name}.csv", index_col=list(keys)).sort_index()


def test_citation_cnet4_leads_by_the_size_of_its_operator(job, pnet):
    settings = DEFAULTS["citation"] | {"dataset": job(builtin.generated), "pnet": pnet}
    runs = [job(citation.train, seed=seed, device="cpu", **settings) for seed in range(2)]
    summary = job(citation_summary.summarize, names=["generated"], runs=runs)
    accuracy = read(summary, "accuracy", "selection", "model").loc["validation", "mean"]
    lead = accuracy["cnet4"] - accuracy["cnet1"]
    assert lead > 0.02, accuracy
    assert accuracy["cnet4"] - accuracy["cnet1_scaled"] < lead / 2, accuracy


def test_barycenter_bpnet_beats_the_plain_mean(job, graphs):
    settings = DEFAULTS["barycenter"] | {"epochs": 15}
    out = job(barycenter.run, data=graphs, device="cpu", **settings)
    ratios = read(out, "barycenter", "method")["ratio_to_plain"]
    assert ratios[["BPNet", "degree", "true density"]].max() < 0.5, ratios


def test_convergence_has_the_slopes_of_the_theorems(job):
    out = job(convergence.run, sizes=[400, 1600, 6400], repeats=60, seed=0)
    table = read(out, "convergence", "check", "series")
    assert len(table) == 19
    assert table["slope"].to_numpy() == pytest.approx(table["expected_slope"].to_numpy(), abs=0.15)


def test_limits_only_corrected_spectra_approach_the_true_one(job):
    runs = [job(spectra.run, sizes=[500, 2000], seed=seed) for seed in range(2)]
    summary = job(spectra.summarize, runs=runs)
    table = read(summary, "limit_spectra", "unevenness", "operator", "nodes")
    error = table.loc["strong", "eigenvalue_error"]
    assert error["corrected, degree", 2000] < error["corrected, degree", 500]
    assert error["corrected, degree", 2000] < error["corrected, true density", 2000]
    assert error["corrected, true density", 2000] < error["uncorrected", 2000] / 2


def test_clustering_by_likelihood_gains_on_iris_and_loses_on_wine(job, monkeypatch):
    monkeypatch.setattr(clustering, "REAL", {n: clustering.REAL[n] for n in ("iris", "wine")})
    table = read(
        job(clustering.run, clouds=1, repeats=1, seed=1), "clustering", "method", "dataset"
    )
    gain = table.loc["likelihood", "gain_over_scikit_learn"]
    assert gain["iris"] > 0.05
    assert gain["wine"] < -0.03
    published = table.dropna(subset="published_ami")
    assert len(published) == 4
    assert (published["ami"] - published["published_ami"]).abs().max() < 0.01


def test_stability_bounds_hold_and_are_tighter_than_the_thesis(job):
    table = read(job(stability.run, cases=60, seed=0), "stability", "perturbation", "bound")
    assert (table["violations"] == 0).all()
    ratio = table.loc["all", "median_ratio"]
    assert 1 <= ratio["per node, given signal"] < ratio["operator norm"]
    assert ratio["operator norm"] < ratio["thesis, corrected"] / 2


def documented_density_row(space):
    page = (REPOSITORY / "docs/results.md").read_text()
    table = page.split("<!-- table density -->")[1].strip().split("\n\n")[0]
    head, _, *rows = [
        [cell.strip(" *").lower() for cell in line.strip("|").split("|")]
        for line in table.splitlines()
    ]
    return next(dict(zip(head, row, strict=True)) for row in rows if row[0] == space)


def test_density_the_shipped_weights_give_the_documented_row(
    job, shipped_weights, pnet, monkeypatch
):
    monkeypatch.setattr(grid, "FAMILIES", ("waves",))  # the row leaves out those trained on
    settings = DEFAULTS["density"] | {"mean_degrees": [10, 20, 30]}
    del settings["places"]
    run = job(grid.run, weights=shipped_weights, pnet=pnet, space="sphere", hubs=0.0, **settings)
    row = read(job(density_summary.summarize, runs=[run]), "density", "space").loc["sphere"]
    assert row["shipped_ratio"] < 0.5
    documented = documented_density_row("sphere")
    assert row["degree_error"] == pytest.approx(float(documented["degree error"]), abs=6e-4)
    assert row["shipped_ratio"] == pytest.approx(float(documented["shipped ratio"]), abs=6e-4)


def test_density_shipped_is_what_users_get_whatever_the_workflow_trained(pnet, tmp_path):
    untrained = load_file(WEIGHTS)
    untrained["to_gates"] = np.zeros_like(untrained["to_gates"])
    save_file(untrained, tmp_path / "density.safetensors")
    density = random_density(SPACES["sphere"], "waves", np.random.default_rng(0))
    graph = sample_graph(density, 500, 20, seed=0).adjacency
    found = grid.estimates(graph, PNet.load(pnet / "pnet.safetensors"), tmp_path)
    assert found["shipped"] == pytest.approx(estimate_density(graph), rel=1e-6)
    assert found["learned"] != pytest.approx(found["shipped"], rel=0.01)


def test_transfer_correction_removes_most_of_the_added_error(job, shipped_weights):
    settings = {"space": "circle", "nodes": 500, "sizes": [500], "rates": [0.03], "epochs": 6}
    run = job(transfer.run, weights=shipped_weights, seed=0, device="cpu", **settings)
    table = read(job(transfer_summary.summarize, runs=[run]), "transfer", "correction")
    assert table.loc["none", "added_error"].min() > 0
    assert table.loc[["learned", "degree"], "ratio_to_best_uncorrected"].max() < 0.5, table


def test_tuned_density_adds_nothing_to_the_same_recipe(job, dataset, shipped_weights):
    settings = {"dataset": dataset, "weights": shipped_weights}
    settings["recipes"] = {"gcn": {}, "gcn_density": {}}
    runs = [job(tuned.train, seed=seed, device="cpu", **settings) for seed in range(2)]
    summary = job(tuned_summary.summarize, names=["generated"], runs=runs)
    accuracy = read(summary, "accuracy_tuned", "model")["mean"]
    assert accuracy["gcn"] > 0.5  # of six classes
    assert accuracy["gcn_density"] == pytest.approx(accuracy["gcn"], abs=0.03)


def test_search_states_a_recipe_that_the_config_takes(job, dataset, shipped_weights, tmp_path):
    settings = {
        "dataset": dataset,
        "weights": shipped_weights,
        "checkpoints": tmp_path,
        "device": "cpu",
    }
    run = job(search.search, variant="gcn_density", trials=2, **settings)
    summary = job(search_summary.summarize, names=["generated"], runs=[run])
    winner = read(summary, "search", "model").loc["gcn_density"]
    recipe = Recipe(**YAML(typ="safe").load(winner["recipe"]))
    assert recipe.lr in (0.069, 0.041)  # of the first two starting points
    assert 0 < winner["validation_score"] < 0.4


def test_candidates_auto_is_near_the_best_model(job, dataset):
    # One draw of 120 validation nodes varies by more than the margin below.
    runs = [job(candidates.train, dataset=dataset, seed=seed, device="cpu") for seed in range(3)]
    summary = job(candidates_summary.summarize, names=["generated"], runs=runs)
    table = read(summary, "candidates", "dataset", "density").loc["generated"]
    assert set(table.index) == {"none", "degree", "learned"}
    assert (table["gcn"] > table["mlp"]).all()
    assert (table["auto"] > table[["gcn", "mixed", "mlp"]].max(axis="columns") - 0.05).all()
