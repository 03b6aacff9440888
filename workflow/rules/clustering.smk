# Classical and generalised spectral clustering.


rule compare_clusterings:
    """Cluster synthetic and real point clouds with each method."""
    output:
        stored("compare_clusterings/all"),
    log:
        logged("compare_clusterings/all"),
    priority: _LONG_JOB
    resources:
        **needs(minutes=2),
    params:
        call="rhograph.studies.clustering.run:run",
        settings=setting("clustering"),
    shell:
        RUN


rule table_clustering:
    """Agreement with the true classes, as normalised (NMI) and adjusted (AMI) mutual information.
    Generalised clustering tries many weightings of the nodes: Calinski-Harabasz, modularity and
    likelihood choose one without labels; the oracle chooses with them, and is only a ceiling. The
    interval of the gain is 95%, over synthetic clouds or over seeds of k-means.
    """
    input:
        table(
            "clustering",
            entry("compare_clusterings"),
            highest="nmi",
            within="dataset",
            unranked="oracle",
        ),
    localrule: True
    shell:
        PUBLISH


rule figure_clustering:
    """Each run's normalised mutual information (NMI) with the true classes, with the mean and its
    95% interval. The grey line marks scikit-learn's SpectralClustering. The last four rows are
    generalised clustering, by how it chooses among its partitions.
    """
    input:
        figure(
            "clustering",
            "rhograph.studies.clustering.figures:clustering",
            entry("compare_clusterings"),
        ),
    localrule: True
    shell:
        PUBLISH


rule clustering:
    """Classical and generalised spectral clustering."""
    input:
        rules.table_clustering.input,
        rules.figure_clustering.input,
    localrule: True
    shell:
        PUBLISH


sweepable(
    "clustering",
    table="clustering",
    y="nmi",
    lines="method",
    panel="dataset",
    label="NMI",
    best="highest",
    samples="scores",
)
