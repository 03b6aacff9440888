# Stability of polynomial filters (the thesis's chapter 5).


def _first_dataset(wildcards):
    return each_dataset(wildcards)[0]


rule check_bounds:
    """Compare each stability bound with the actual change, on random cases."""
    output:
        stored("check_bounds/cases"),
    log:
        logged("check_bounds/cases"),
    priority: _LONG_JOB
    resources:
        **needs(),
    params:
        call="rhograph.studies.stability.run:run",
        settings=setting("stability"),
    shell:
        RUN


rule find_critical_nodes:
    """Bound the change of a filter's output at each node of a data set."""
    input:
        dataset=stored_dataset,
    output:
        stored("find_critical_nodes/{dataset}"),
    log:
        logged("find_critical_nodes/{dataset}"),
    priority: _LONG_JOB
    resources:
        **needs(),
    params:
        call="rhograph.studies.stability.critical_nodes:run",
        name=dataset_name,
        seed=setting("stability.seed"),
    shell:
        RUN


rule table_stability:
    """Each bound over the actual change of a random polynomial filter, on random weighted graphs.
    The first is that of Paolino's thesis, in a corrected form. A per-node ratio is first
    the median over the nodes that change.
    """
    input:
        table("stability", entry("check_bounds"), lowest="median_ratio", within="perturbation"),
    localrule: True
    shell:
        PUBLISH


rule figure_stability:
    """How many times each bound exceeds the actual change of a filter's output; further left is
    tighter. The first is that of Paolino's thesis, in a corrected form.
    """
    input:
        figure("stability", "rhograph.studies.stability.figures:ratios", entry("check_bounds")),
    localrule: True
    shell:
        PUBLISH


rule figure_critical_nodes:
    """How far a low-pass filter's output can move at each node when every edge weight changes by
    up to a tenth. The ten most critical nodes are ringed.
    """
    input:
        figure(
            "critical_nodes",
            "rhograph.studies.stability.figures:critical",
            entry("find_critical_nodes", dataset=_first_dataset),
        ),
    localrule: True
    shell:
        PUBLISH


rule stability:
    """How far a filter can move when its graph changes."""
    input:
        rules.table_stability.input,
        rules.figure_stability.input,
        rules.figure_critical_nodes.input,
    localrule: True
    shell:
        PUBLISH


sweepable(
    "stability",
    table="stability",
    y="median_ratio",
    lines="bound",
    panel="perturbation",
    label="median of bound / actual",
)
