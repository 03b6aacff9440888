# The config's own models on its data sets, without and with density correction.


from rhograph.studies.compare.settings import CORRECTIONS


def _models(wildcards):
    """The name of each item of `models`, by its label."""
    return {_label(name): name for name in configured(wildcards).models}


def _model_name(wildcards):
    return _models(wildcards)[wildcards.model]


def _model(wildcards):
    return configured(wildcards).models[_model_name(wildcards)]


def _model_training(wildcards):
    return configured(wildcards).compare.training_of(_model(wildcards))


def _model_settings(wildcards):
    """A param: what a model's searches and its trainings have in common."""
    model = _model(wildcards)
    return {
        "name": _model_name(wildcards),
        "dataset_name": dataset_name(wildcards),
        "function": model.call,
        "keywords": model.keywords,
        "training": _model_training(wildcards),
        "metric": _for_dataset("metric")(wildcards),
    }


def _model_minutes(wildcards):
    """About the time of one training on each split. A file may have ten splits of its own."""
    item = _datasets(wildcards)[wildcards.dataset]
    splits = 1
    if not isinstance(item, str):
        splits = getattr(item.split, "repeats", 1) if "split" in item.model_fields_set else 10
    epochs = _model_training(wildcards).get("epochs", configured(wildcards).compare.epochs)
    return splits * epochs / 200


def _searched_models(wildcards):
    models = configured(wildcards).models
    return [label for label, name in _models(wildcards).items() if models[name].is_searched]


def _searches(wildcards):
    """An input: the searches of a model, if it has a space."""
    corrections = CORRECTIONS if _model(wildcards).is_searched else []
    return entries("search_compare", correction=corrections)(wildcards)


def _for_dataset(key):
    """A param: a key of the section `compare`, unless the data set has its own."""

    def as_param(wildcards):
        own = getattr(_datasets(wildcards)[wildcards.dataset], key, None)
        return own or setting(f"compare.{key}")(wildcards)

    return as_param


rule estimate_compare_density:
    """Estimate the density of one data set, from its graph as its source lists it."""
    input:
        dataset=stored_dataset,
    output:
        stored("estimate_compare_density/{dataset}"),
    log:
        logged("estimate_compare_density/{dataset}"),
    resources:
        **needs(),
    params:
        call="rhograph.studies.compare.density:estimate",
        name=dataset_name,
        method=_for_dataset("density"),
    shell:
        RUN


rule search_compare:
    """Search one model's settings, without or with correction, on each split of a data set."""
    input:
        dataset=stored_dataset,
        density=entry("estimate_compare_density"),
        files=lambda wildcards: _declared_files(_model(wildcards)),
    output:
        stored("search_compare/{dataset}-{model}-{correction}"),
    log:
        logged("search_compare/{dataset}-{model}-{correction}"),
    wildcard_constraints:
        model=r"\w+",
        correction="|".join(CORRECTIONS),
    resources:
        **needs(
            minutes=lambda wildcards: _model_minutes(wildcards)
            * (configured(wildcards).search.trials + 6)
        ),
    params:
        call="rhograph.studies.compare.search:search",
        further_modules=lambda wildcards: [_model(wildcards).module],
        settings=_model_settings,
        correction="{correction}",
        space=lambda wildcards: _model(wildcards).search.params(),
        trials=setting("search.trials"),
        device=chosen_device,
    shell:
        RUN


rule train_compare:
    """Train one model without and with correction, with one seed, on each split of a data set."""
    input:
        dataset=stored_dataset,
        density=entry("estimate_compare_density"),
        files=lambda wildcards: _declared_files(_model(wildcards)),
        searches=_searches,
    output:
        stored("train_compare/{dataset}-{model}-seed{seed}"),
    log:
        logged("train_compare/{dataset}-{model}-seed{seed}"),
    wildcard_constraints:
        model=r"\w+",
    group:
        "train_compare"
    resources:
        **needs(minutes=lambda wildcards: 2 * _model_minutes(wildcards)),
    params:
        call="rhograph.studies.compare.train:train",
        further_modules=lambda wildcards: [_model(wildcards).module],
        settings=_model_settings,
        seed=number("seed"),
        device=chosen_device,
    shell:
        RUN


rule summarize_compare:
    """Gather the runs into means and paired tests."""
    input:
        runs=entries(
            "train_compare",
            dataset=each_dataset,
            model=lambda wildcards: list(_models(wildcards)),
            seed=counted("seeds"),
        ),
    output:
        stored("summarize_compare/all"),
    log:
        logged("summarize_compare/all"),
    resources:
        **needs(),
    params:
        call="rhograph.studies.compare.summary:summarize",
        names=dataset_names,
    shell:
        RUN


rule summarize_compare_search:
    """List the winner of each search."""
    input:
        runs=entries(
            "search_compare", dataset=each_dataset, model=_searched_models, correction=CORRECTIONS
        ),
    output:
        stored("summarize_compare_search/all"),
    log:
        logged("summarize_compare_search/all"),
    resources:
        **needs(),
    params:
        call="rhograph.studies.compare.search_summary:summarize",
        names=dataset_names,
    shell:
        RUN


rule table_compare_search:
    """The settings that each search chose, and that the comparison trains with. The score is 1
    less the validation metric, plus a twentieth of the validation loss, over three seeds.
    """
    input:
        table("compare_search", entry("summarize_compare_search")),
    localrule: True
    shell:
        PUBLISH


def _search_table(wildcards):
    return entry("table", name="compare_search")(wildcards) if _searched_models(wildcards) else []


rule table_compare:
    """Test score at the epoch chosen on validation data: the mean with its 95% interval, and the
    paired difference with its Holm-corrected p-value. Intervals and tests are over the seeds, or
    over the splits where a data set has several.
    """
    input:
        table("compare", entry("summarize_compare"), "rhograph.reporting.accuracy_tables:compared"),
    localrule: True
    shell:
        PUBLISH


rule figure_compare:
    """Test score of each seed, or of each split where a data set has several, with the mean and
    its 95% interval.
    """
    input:
        figure("compare", "rhograph.studies.compare.figures:scores", entry("summarize_compare")),
    localrule: True
    shell:
        PUBLISH


rule compare:
    """The config's `models`, without and with density correction."""
    input:
        rules.table_compare.input,
        rules.figure_compare.input,
        _search_table,
    localrule: True
    shell:
        PUBLISH


sweepable(
    "compare",
    table="compare",
    y="validation",
    lines="variant",
    panel="dataset",
    label="validation score",
    best="highest",
    samples="scores",
)
