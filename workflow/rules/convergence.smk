# The thesis's convergence theorems, checked with numbers.


rule check_theorems:
    """Measure how fast sampled operators approach their limits."""
    output:
        stored("check_theorems/all"),
    log:
        logged("check_theorems/all"),
    resources:
        **needs(),
    params:
        call="rhograph.studies.convergence.run:run",
        settings=setting("convergence"),
    shell:
        RUN


rule table_convergence:
    """The slope of each curve of the convergence figure on logarithmic axes, the slope that theory
    expects, and the value at the most nodes or the smallest radius.
    """
    input:
        table("convergence", entry("check_theorems")),
    localrule: True
    shell:
        PUBLISH


rule figure_convergence:
    """Theorems of Paolino's thesis. Top: the average over a ball tends to the Laplacian; sampling
    errors stay under their bounds, for the Laplacians diag(T1) − T (K) and I − T (MK) of a shift
    operator T; the corrected degree estimates a ball's volume, and the plain one its probability.
    Bottom: the gap between uncorrected and corrected operators shrinks with the radius only as fast
    as the operators do, so after scaling it stays; the largest eigenvalue of a star and a path,
    under the bound √(2N).
    """
    input:
        figure("convergence", "rhograph.studies.convergence.figures:draw", entry("check_theorems")),
    localrule: True
    shell:
        PUBLISH


rule convergence:
    """The thesis's convergence theorems, checked with numbers."""
    input:
        rules.table_convergence.input,
        rules.figure_convergence.input,
    localrule: True
    shell:
        PUBLISH


sweepable(
    "convergence",
    table="convergence",
    y="slope",
    lines="series",
    where="check == 'Theorem 3.2'",
    label="slope on logarithmic axes",
)
