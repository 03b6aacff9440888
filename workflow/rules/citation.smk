# The thesis's main experiment (its sections 4.2 to 4.2.2).


rule train_cnet:
    """Train CNet-1 to 4 and their controls on one data set with one seed."""
    input:
        dataset=stored_dataset,
        pnet=entry("pretrain_pnet"),
    output:
        stored("train_cnet/{dataset}-seed{seed}"),
    log:
        logged("train_cnet/{dataset}-seed{seed}"),
    group:
        "train_cnet"
    resources:
        **needs(minutes=lambda wildcards: configured(wildcards).citation.epochs / 200),
    params:
        call="rhograph.studies.citation.train:train",
        settings=setting("citation"),
        seed=number("seed"),
        device=chosen_device,
    shell:
        RUN


rule summarize_citation:
    """Gather the runs into accuracies, paired tests and mean curves."""
    input:
        runs=entries("train_cnet", dataset=each_dataset, seed=counted("seeds")),
    output:
        stored("summarize_citation/all"),
    log:
        logged("summarize_citation/all"),
    resources:
        **needs(),
    params:
        call="rhograph.studies.citation.summary:summarize",
        names=dataset_names,
    shell:
        RUN


rule count_degrees:
    """Count the degrees and classes of each data set."""
    input:
        datasets=stored_datasets,
    output:
        stored("count_degrees/all"),
    log:
        logged("count_degrees/all"),
    resources:
        **needs(megabytes=all_datasets_megabytes),
    params:
        call="rhograph.studies.citation.census:count",
        names=dataset_names,
    shell:
        RUN


rule pick_circles:
    """Pick one circle graph of each family of densities, to be drawn."""
    input:
        data=entry("sample_circles"),
    output:
        stored("pick_circles/examples"),
    log:
        logged("pick_circles/examples"),
    resources:
        **needs(),
    params:
        call="rhograph.datasets.circles:examples",
    shell:
        RUN


rule table_accuracy:
    """Test accuracy at the epoch chosen on validation nodes: mean over seeds with its 95% interval,
    and paired differences with Holm-corrected p-values. CNet-1 is a GCN, CNet-2 normalises by
    column, CNet-3 learns a weight for each node, and CNet-4 corrects for an estimated density.
    Scaled up: the operator is multiplied by a constant, to CNet-4's mean row sum; scaled down: to a
    mean row sum of 1. Peak test picks the epoch on test nodes, as Table 4.1 of Paolino's thesis
    does, so it is no fair estimate.
    """
    input:
        table("accuracy", entry("summarize_citation"), "rhograph.reporting.accuracy_tables:thesis"),
    localrule: True
    shell:
        PUBLISH


rule figure_distributions:
    """Degree and class distributions (Figure 4.1 of Paolino's thesis). Unlabelled nodes have no
    class.
    """
    input:
        figure(
            "distributions",
            "rhograph.studies.citation.figure_distributions:draw",
            entry("count_degrees"),
        ),
    localrule: True
    shell:
        PUBLISH


rule figure_curves:
    """Accuracy and loss by epoch (Figure 4.2 of Paolino's thesis): the mean over seeds, with a band
    of one standard deviation. Scaled up: the operator is multiplied by a constant, to CNet-4's mean
    row sum; scaled down: to a mean row sum of 1. The top row may cut off early epochs.
    """
    input:
        figure(
            "curves", "rhograph.studies.citation.figure_curves:draw", entry("summarize_citation")
        ),
    localrule: True
    shell:
        PUBLISH


rule figure_graphs:
    """A synthetic graph of each family of densities, under its density and a histogram of its
    nodes. Edges are bent inwards so that they show.
    """
    input:
        figure("graphs", "rhograph.studies.citation.figure_graphs:draw", entry("pick_circles")),
    localrule: True
    shell:
        PUBLISH


rule citation:
    """The thesis's four networks on the data sets of the config."""
    input:
        rules.table_accuracy.input,
        rules.table_pnet.input,
        rules.figure_distributions.input,
        rules.figure_curves.input,
        rules.figure_graphs.input,
        rules.figure_pnet_loss.input,
        rules.figure_pnet_density.input,
    localrule: True
    shell:
        PUBLISH


sweepable(
    "citation",
    table="accuracy",
    y="validation",
    lines="model",
    panel="dataset",
    where="selection == 'validation'",
    label="validation accuracy",
    best="highest",
    samples="runs",
)
