# Graph classification on PROTEINS, without and with correction.


rule download_proteins:
    """Download PROTEINS, or find it under RHOGRAPH_DATA, and check it."""
    output:
        stored("download_proteins/all"),
    log:
        logged("download_proteins/all"),
    localrule: True
    params:
        call="rhograph.datasets.proteins:store",
    shell:
        RUN


rule prepare_proteins:
    """Read the graphs, and estimate the density within each."""
    input:
        files=entry("download_proteins"),
    output:
        stored("prepare_proteins/all"),
    log:
        logged("prepare_proteins/all"),
    resources:
        **needs(),
    params:
        call="rhograph.studies.proteins.prepare:prepare",
    shell:
        RUN


def _proteins_minutes(wildcards):
    settings = configured(wildcards).proteins
    return settings.epochs * settings.repeats * settings.hidden / 8000


rule train_proteins:
    """Train one model on each split, without and with correction."""
    input:
        graphs=entry("prepare_proteins"),
    output:
        stored("train_proteins/{model}"),
    log:
        logged("train_proteins/{model}"),
    resources:
        **needs(minutes=_proteins_minutes),
    params:
        call="rhograph.studies.proteins.train:run",
        settings=setting("proteins"),
        model="{model}",
        device=chosen_device,
    shell:
        RUN


rule summarize_proteins:
    """Average over the splits, and score the count of nodes alone."""
    input:
        runs=entries("train_proteins", model=["GCN", "GraphSAGE", "GAT"]),
        graphs=entry("prepare_proteins"),
    output:
        stored("summarize_proteins/all"),
    log:
        logged("summarize_proteins/all"),
    resources:
        **needs(),
    params:
        call="rhograph.studies.proteins.summary:summarize",
        repeats=setting("proteins.repeats"),
    shell:
        RUN


rule table_proteins:
    """Test accuracy on PROTEINS, without and with correction. Intervals are 95%, over splits."""
    input:
        table("proteins", entry("summarize_proteins")),
    localrule: True
    shell:
        PUBLISH


rule proteins:
    """Whether correction helps to tell enzymes from other proteins."""
    input:
        rules.table_proteins.input,
    localrule: True
    shell:
        PUBLISH


sweepable(
    "proteins",
    table="proteins",
    y="gain",
    lines="model",
    where="gain.notna()",
    label="accuracy gained by correction",
    best="highest",
    interval="gain_interval",
)
