# The scaling limits of the slides, and their open problems.


def _most_nodes(wildcards):
    return max(configured(wildcards).limits.sizes)


rule check_limit_formulas:
    """Compare each limit's formula with quadrature."""
    output:
        stored("check_limit_formulas/all"),
    log:
        logged("check_limit_formulas/all"),
    resources:
        **needs(),
    params:
        call="rhograph.studies.limits.formulas:run",
        seed=0,
    shell:
        RUN


rule measure_limit_spectra:
    """Compare the spectra of sampled circle graphs with their limits', for one seed."""
    output:
        stored("measure_limit_spectra/seed{seed}"),
    log:
        logged("measure_limit_spectra/seed{seed}"),
    priority: _LONG_JOB
    group:
        "measure_limit_spectra"
    resources:
        **needs(megabytes=lambda wildcards: _most_nodes(wildcards) / 1000),
    params:
        call="rhograph.studies.limits.spectra:run",
        sizes=setting("limits.sizes"),
        seed=number("seed"),
    shell:
        RUN


rule summarize_limits:
    """Average the errors of the spectra over seeds."""
    input:
        runs=entries("measure_limit_spectra", seed=counted("limits.repeats")),
    output:
        stored("summarize_limits/all"),
    log:
        logged("summarize_limits/all"),
    resources:
        **needs(),
    params:
        call="rhograph.studies.limits.spectra:summarize",
    shell:
        RUN


rule simulate_limit_dynamics:
    """Compare a kNN graph's walk and clusters with those of its limit."""
    output:
        stored("simulate_limit_dynamics/all"),
    log:
        logged("simulate_limit_dynamics/all"),
    priority: _LONG_JOB
    resources:
        **needs(megabytes=lambda wildcards: _most_nodes(wildcards) / 1000),
    params:
        call="rhograph.studies.limits.dynamics:run",
        nodes=_most_nodes,
        seed=0,
    shell:
        RUN


rule table_limit_spectra:
    """Mean relative error of the four lowest non-zero eigenvalues, with its 95% interval over
    samples, and the sine of the largest angle between the eigenspaces. Mildly uneven: each
    operator against its own limit. Strongly uneven: each against the true Laplacian.
    """
    input:
        table("limit_spectra", entry("summarize_limits")),
    localrule: True
    shell:
        PUBLISH


rule table_limit_operators:
    """Relative error against quadrature of the limit as implemented and as Garcia's slides print
    it, and a signal's Rayleigh quotient on a graph of 30,000 nodes beside the limit's.
    """
    input:
        table(
            "limit_operators",
            entry("check_limit_formulas"),
            lowest=["quadrature_error", "slides_error"],
            across=True,
        ),
    localrule: True
    shell:
        PUBLISH


rule table_limit_dynamics:
    """The kNN graph's walk and clusters against its limit's. Under a constant measure the limit is
    a uniform circle in the quantiles of the density, so where it is cut is arbitrary.
    """
    input:
        table("limit_dynamics", entry("simulate_limit_dynamics")),
    localrule: True
    shell:
        PUBLISH


rule figure_limit_spectra:
    """Spectra of sampled circles. Left and middle: each graph Laplacian approaches its own limit;
    the eigenvalues' error is the mean relative one. Right: only a corrected Laplacian approaches
    that of the circle. Symmetric K is diag(T1) − T for the GCN operator T.
    """
    input:
        figure(
            "limit_spectra", "rhograph.studies.limits.figures:spectra", entry("summarize_limits")
        ),
    localrule: True
    shell:
        PUBLISH


rule figure_limit_dynamics:
    """Top: the walk on a kNN graph beside a simulation of its limit diffusion. Bottom: three
    clusters from the graph and from the continuous operator, where nodes are weighted by a power ν
    of the density ρ.
    """
    input:
        figure(
            "limit_dynamics",
            "rhograph.studies.limits.figures:dynamics",
            entry("simulate_limit_dynamics"),
        ),
    localrule: True
    shell:
        PUBLISH


rule limits:
    """What graph Laplacians tend to as graphs grow."""
    input:
        rules.table_limit_spectra.input,
        rules.table_limit_operators.input,
        rules.table_limit_dynamics.input,
        rules.figure_limit_spectra.input,
        rules.figure_limit_dynamics.input,
    localrule: True
    shell:
        PUBLISH


sweepable(
    "limits",
    table="limit_spectra",
    y="eigenvalue_error",
    lines="nodes",
    panel="operator",
    where="unevenness == 'mild'",
    label="eigenvalue error",
    best="lowest",
    interval="interval",
)
