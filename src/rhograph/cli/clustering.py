"""The command that splits a graph: cluster."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from rhograph.cli.console import note, working
from rhograph.cli.outputs import Out, Plot, Seed, outputs
from rhograph.cli.reading import Source, takes_graph
from rhograph.cli.results import write_by_node

if TYPE_CHECKING:
    from scipy import sparse

    from rhograph.io.graph import GraphFile

LEAST_MUTUAL_SHARE = 0.05


@takes_graph
def cluster(
    source: Source,
    out: Out,
    k: Annotated[int, typer.Option("-k", "--clusters", min=1, help="The number of clusters.")],
    method: Annotated[
        Literal["generalized", "classical"], typer.Option(help="classical ignores directions.")
    ] = "generalized",
    seed: Seed = 0,
    plot: Plot = None,
) -> None:
    """Split a graph by spectral clustering, as node,cluster. It may be directed.

    \b
    Examples:
      rhograph cluster edges.txt -k 3 --out clusters.csv
      rhograph cluster points.csv --knn 8 -k 5 --out clusters.csv --plot clusters.png
    """
    with outputs(source.files, out, plot=plot) as (table, picture):
        read = source.read()
        with working("Clustering"):
            from rhograph.clustering.estimator import GeneralizedSpectralClustering
            from rhograph.io.write import named

            estimator = GeneralizedSpectralClustering(
                k, seed, affinity="precomputed", method=method
            )
            labels = estimator.fit_predict(_arcs(read.graph))
        if estimator.strays_.any():
            joined = labels[estimator.strays_][0]
            note(
                f"components too small for a cluster of their own are in cluster {joined} "
                f"({estimator.strays_.sum():,} of {len(labels):,} nodes)"
            )
        write_by_node(read, table, picture, cluster=named([str(i) for i in range(k)], labels))


def _arcs(graph: GraphFile) -> sparse.csr_array:
    """The arcs; but a list that hardly ever gives both directions is an undirected one."""
    from rhograph.graphs.adjacency import without_loops

    pairs = without_loops(graph.adjacency).nnz // 2
    mutual_pairs = without_loops(graph.arcs).nnz - pairs
    return graph.arcs if mutual_pairs >= LEAST_MUTUAL_SHARE * pairs else graph.adjacency
