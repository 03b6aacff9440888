# The centre of an unevenly sampled circle (the thesis's section 4.2.3).


rule train_bpnet:
    """Train BPNet to find the centre of a circle, and test it on unseen ones."""
    input:
        data=entry("sample_circles"),
    output:
        stored("train_bpnet/weights"),
    log:
        logged("train_bpnet/weights"),
    priority: _LONG_JOB
    resources:
        **needs(),
    params:
        call="rhograph.studies.barycenter.train:run",
        settings=setting("barycenter"),
        device=chosen_device,
    shell:
        RUN


rule table_barycenter:
    """Mean absolute error of the centre of unseen circles, with its 95% interval over graphs. Each
    method weighs the points; BPNet is a GCN that is trained to find the centre.
    """
    input:
        table("barycenter", entry("train_bpnet"), lowest="error", unranked="true density"),
    localrule: True
    shell:
        PUBLISH


rule figure_barycenter:
    """BPNet, a GCN that weighs the points of a circle to find its centre (Figure 4.3 of Paolino's
    thesis). Top: the density that its weights imply, though it was never shown one. Bottom: its
    centre beside the plain mean and the true centre.
    """
    input:
        figure("barycenter", "rhograph.studies.barycenter.figures:draw", entry("train_bpnet")),
    localrule: True
    shell:
        PUBLISH


rule barycenter:
    """The centre of an unevenly sampled circle."""
    input:
        rules.table_barycenter.input,
        rules.figure_barycenter.input,
    localrule: True
    shell:
        PUBLISH


sweepable(
    "barycenter",
    table="barycenter",
    y="error",
    lines="method",
    label="error of the centre",
    best="lowest",
    interval="interval",
)
