# Digits as point clouds: training on even samples, and testing on uneven ones.


def _resampling_minutes(wildcards):
    settings = configured(wildcards).resampling
    return settings.nodes * settings.neighbors * settings.hidden * (settings.epochs + 2) / 300_000


def _resampling_megabytes(wildcards):
    settings = configured(wildcards).resampling
    return settings.nodes * settings.neighbors * (settings.hidden + 100) / 100_000


rule sample_clouds:
    """Draw the point clouds, and estimate each one's density from its bare arcs."""
    output:
        stored("sample_clouds/all"),
    log:
        logged("sample_clouds/all"),
    priority: _AWAITED_JOB
    resources:
        **needs(megabytes=_resampling_megabytes),
    params:
        call="rhograph.studies.resampling.clouds:store",
        nodes=setting("resampling.nodes"),
        neighbors=setting("resampling.neighbors"),
        contrast=setting("resampling.contrast"),
        other_contrasts=setting("resampling.other_contrasts"),
    shell:
        RUN


rule train_resampling:
    """Train one model with each pooling, on even and on uneven clouds, with one seed."""
    input:
        clouds=entry("sample_clouds"),
    output:
        stored("train_resampling/{model}-seed{seed}"),
    log:
        logged("train_resampling/{model}-seed{seed}"),
    priority: _LONG_JOB
    group:
        "train_resampling"
    resources:
        **needs(minutes=_resampling_minutes, megabytes=_resampling_megabytes),
    params:
        call="rhograph.studies.resampling.train:run",
        settings=setting(
            "resampling", without=["nodes", "neighbors", "contrast", "other_contrasts", "repeats"]
        ),
        model="{model}",
        seed=number("seed"),
        device=chosen_device,
    shell:
        RUN


rule summarize_resampling:
    """Average the accuracies over seeds."""
    input:
        runs=entries(
            "train_resampling",
            model=["GCN", "GraphSAGE", "GAT"],
            seed=counted("resampling.repeats"),
        ),
    output:
        stored("summarize_resampling/all"),
    log:
        logged("summarize_resampling/all"),
    resources:
        **needs(),
    params:
        call="rhograph.studies.resampling.summary:summarize",
        contrast=setting("resampling.contrast"),
    shell:
        RUN


rule table_resampling:
    """Test accuracy on digits as point clouds, sampled evenly and unevenly. Corrected is the
    mean-pool network with density correction. The interval of what is lost is 95%, over seeds.
    """
    input:
        table("resampling", entry("summarize_resampling")),
    localrule: True
    shell:
        PUBLISH


rule figure_resampling:
    """Test accuracy on digits as point clouds, by how many times denser the densest corner is
    sampled than the sparsest. Bars are 95% intervals over seeds.
    """
    input:
        figure(
            "resampling", "rhograph.studies.resampling.figures:draw", entry("summarize_resampling")
        ),
    localrule: True
    shell:
        PUBLISH


rule resampling:
    """Whether a classifier of point clouds survives uneven sampling."""
    input:
        rules.table_resampling.input,
        rules.figure_resampling.input,
    localrule: True
    shell:
        PUBLISH


sweepable(
    "resampling",
    table="resampling",
    y="lost",
    lines="method",
    panel="model",
    label="accuracy lost",
    best="lowest",
    interval="interval",
)
