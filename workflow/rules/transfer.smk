# Training on one density and size, and testing on others.


def _transfer_megabytes(wildcards):
    settings = configured(wildcards).transfer
    return (max(settings.nodes, *settings.sizes) / 1000) ** 2


rule train_transfer:
    """Learn the heat equation on one density, and test on others, with one seed."""
    input:
        weights=entry("pretrain_estimator"),
    output:
        stored("train_transfer/{space}-seed{seed}"),
    log:
        logged("train_transfer/{space}-seed{seed}"),
    priority: _LONG_JOB
    group:
        "train_transfer"
    resources:
        **needs(megabytes=_transfer_megabytes),
    params:
        call="rhograph.studies.transfer.train:run",
        settings=setting("transfer", without=["repeats"]),
        space="{space}",
        seed=number("seed"),
        device=chosen_device,
    shell:
        RUN


rule summarize_transfer:
    """Average the errors over seeds."""
    input:
        runs=entries("train_transfer", space=["circle", "torus"], seed=counted("transfer.repeats")),
    output:
        stored("summarize_transfer/all"),
    log:
        logged("summarize_transfer/all"),
    resources:
        **needs(),
    params:
        call="rhograph.studies.transfer.summary:summarize",
    shell:
        RUN


rule table_transfer:
    """RMS error in solving the heat equation, on the training density and size and on shifted
    ones. The interval of the added error is 95%, over seeds.
    """
    input:
        table(
            "transfer",
            entry("summarize_transfer"),
            lowest="shifted_error",
            within="space",
            unranked="true",
        ),
    localrule: True
    shell:
        PUBLISH


rule figure_transfer:
    """A network's error in solving the heat equation, on graphs like those it was trained on (same)
    and on unevenly sampled ones (shifted). Bars show one standard deviation over seeds.
    """
    input:
        figure("transfer", "rhograph.studies.transfer.figures:draw", entry("summarize_transfer")),
    localrule: True
    shell:
        PUBLISH


rule transfer:
    """Whether a network still works when the density changes."""
    input:
        rules.table_transfer.input,
        rules.figure_transfer.input,
    localrule: True
    shell:
        PUBLISH


sweepable(
    "transfer",
    table="transfer",
    y="added_error",
    lines="correction",
    panel="space",
    where="normalization == 'sym'",
    label="added RMS error",
    best="lowest",
    interval="interval",
)
