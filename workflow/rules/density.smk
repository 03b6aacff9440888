# The learned density estimator, beside degree, PNet and a kernel estimate.


# The space, and the share of its nodes that are hubs.
DENSITY_CASES = {
    "circle": ("circle", 0.0),
    "torus": ("torus", 0.0),
    "sphere": ("sphere", 0.0),
    "circle_hubs": ("circle", 0.05),
    "torus_hubs": ("torus", 0.05),
    "interval": ("interval", 0.0),
    "disk": ("disk", 0.0),
    "hyperbolic": ("hyperbolic", 0.0),
}


def _places_file(wildcards):
    return ancient(str(configured(wildcards).density.places.file.expanduser()))


def _if_places(given):
    """This input if the config names real places, or else none."""
    return lambda wildcards: given(wildcards) if configured(wildcards).density.places else []


rule score_estimators:
    """Measure the error of each estimator on graphs of one space."""
    input:
        weights=entry("pretrain_estimator"),
        pnet=entry("pretrain_pnet"),
    output:
        stored("score_estimators/{case}"),
    log:
        logged("score_estimators/{case}"),
    priority: _LONG_JOB
    group:
        "score_estimators"
    resources:
        **needs(
            minutes=setting("density.repeats"),
            megabytes=lambda wildcards: max(configured(wildcards).density.sizes) / 2000,
        ),
    params:
        call="rhograph.studies.density.grid:run",
        settings=setting("density", without=["places"]),
        space=lambda wildcards: DENSITY_CASES[wildcards.case][0],
        hubs=lambda wildcards: DENSITY_CASES[wildcards.case][1],
    shell:
        RUN


rule summarize_density:
    """Express each estimator's error as a multiple of degree's."""
    input:
        runs=entries("score_estimators", case=DENSITY_CASES),
    output:
        stored("summarize_density/all"),
    log:
        logged("summarize_density/all"),
    resources:
        **needs(),
    params:
        call="rhograph.studies.density.summary:summarize",
    shell:
        RUN


rule estimate_examples:
    """Estimate the density of six circles, to be drawn."""
    input:
        weights=entry("pretrain_estimator"),
        pnet=entry("pretrain_pnet"),
    output:
        stored("estimate_examples/circles"),
    log:
        logged("estimate_examples/circles"),
    resources:
        **needs(),
    params:
        call="rhograph.studies.density.grid:examples",
        seed=setting("density.seed"),
    shell:
        RUN


rule score_on_places:
    """Measure the error of each estimator on radius graphs of real places."""
    input:
        weights=entry("pretrain_estimator"),
        pnet=entry("pretrain_pnet"),
        file=_places_file,
    output:
        stored("score_on_places/all"),
    log:
        logged("score_on_places/all"),
    resources:
        **needs(),
    params:
        call="rhograph.studies.density.places:run",
        settings=setting("density.places", without=["file"]),
        seed=setting("density.seed"),
    shell:
        RUN


rule table_density:
    """The error of taking the degree for the density (the mean absolute centred log ratio), and
    each estimator's as a multiple of it: geometric means over graphs of mean degree 10 to 30, with
    kinds of density that the learned estimator was not trained on. PNet is a GCN trained on
    circles. Learned is the network that this workflow trained, and shipped the one that the
    commands and the library use. The kernel estimate sees the true coordinates. The worst cell is
    over all sizes and degrees.
    """
    input:
        table(
            "density",
            entry("summarize_density"),
            lowest=["PNet_ratio", "learned_ratio", "shipped_ratio"],
            across=True,
        ),
    localrule: True
    shell:
        PUBLISH


rule table_density_grid:
    """The error of taking the degree for the density, and each estimator's as a multiple of it, for
    each size and mean degree. PNet is a GCN trained on circles. Learned is the network that this
    workflow trained, and shipped the one that the commands and the library use. The kernel estimate
    sees the true coordinates.
    """
    input:
        table(
            "density_grid",
            entry("summarize_density"),
            lowest=["PNet_ratio", "learned_ratio", "shipped_ratio"],
            across=True,
        ),
    localrule: True
    shell:
        PUBLISH


rule figure_density_grid:
    """Each estimator's error as a multiple of that of the degree, by space and kind of density; the
    geometric mean over sizes. PNet is a GCN trained on circles, learned is rhograph's estimator,
    and the kernel estimate sees the true coordinates.
    """
    input:
        figure("density_grid", "rhograph.studies.density.figures:grid", entry("summarize_density")),
    localrule: True
    shell:
        PUBLISH


rule figure_density_examples:
    """Estimates from edges alone, on circles of 3,000 nodes and mean degree 20."""
    input:
        figure(
            "density_examples",
            "rhograph.studies.density.figures:examples",
            entry("estimate_examples"),
        ),
    localrule: True
    shell:
        PUBLISH


rule table_density_places:
    """Error of the density from the radius graph of a random half of real places. They have no true
    density, so the reference is a nearest-neighbour estimate from the coordinates of the other
    half. PNet is a GCN trained on circles. Learned is the network that this workflow trained, and
    shipped the one that the commands and the library use.
    """
    input:
        _if_places(
            table(
                "density_places",
                entry("score_on_places"),
                lowest=["degree_error", "PNet_error", "learned_error", "shipped_error"],
                across=True,
            )
        ),
    localrule: True
    shell:
        PUBLISH


rule figure_density_places:
    """The density of real places: from coordinates, and learned from edges alone."""
    input:
        _if_places(
            figure(
                "density_places",
                "rhograph.studies.density.figures:places",
                entry("score_on_places"),
            )
        ),
    localrule: True
    shell:
        PUBLISH


rule density:
    """How well the density can be estimated from the edges of a radius graph."""
    input:
        rules.table_density.input,
        rules.table_density_grid.input,
        rules.figure_density_grid.input,
        rules.figure_density_examples.input,
        rules.weight_density.input,
        rules.table_density_places.input,
        rules.figure_density_places.input,
    localrule: True
    shell:
        PUBLISH


sweepable(
    "density",
    table="density",
    y="learned_ratio",
    lines="space",
    label="learned error / degree's",
    best="lowest",
)
