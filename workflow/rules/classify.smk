# How well `rhograph classify` does with its defaults. It is not part of `all`.


rule run_classify:
    """Classify one split of one data set, as the command does when it is given a split."""
    input:
        dataset=stored_dataset,
    output:
        stored("run_classify/{dataset}-seed{seed}"),
    log:
        logged("run_classify/{dataset}-seed{seed}"),
    group:
        "run_classify"
    resources:
        **needs(),
    params:
        call="rhograph.studies.classify.run:run",
        seed=number("seed"),
        device=chosen_device,
    shell:
        RUN


rule summarize_classify:
    """Average the test scores over the splits and seeds."""
    input:
        runs=entries("run_classify", dataset=each_dataset, seed=counted("classify.repeats")),
    output:
        stored("summarize_classify/all"),
    log:
        logged("summarize_classify/all"),
    resources:
        **needs(),
    params:
        call="rhograph.studies.classify.summary:summarize",
        names=dataset_names,
    shell:
        RUN


rule table_classify:
    """The classify command on test nodes: its accuracy with half the 95% interval, a plain GCN's,
    the AUC for two classes, and the expected calibration error in ten bins. The leader is the
    candidate that most often had the largest weight.
    """
    input:
        table("classify", entry("summarize_classify"), highest=["accuracy", "gcn"], across=True),
    localrule: True
    shell:
        PUBLISH


rule classify:
    """The test scores of `rhograph classify`."""
    input:
        rules.table_classify.input,
    localrule: True
    shell:
        PUBLISH
