"""Classical and generalised spectral clustering, for points and for directed graphs."""

from collections.abc import Sequence
from numbers import Integral
from typing import ClassVar

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import validate_data

from rhograph._types import Array, GraphLike
from rhograph.clustering.communities import graph_candidates
from rhograph.clustering.components import (
    LEAST_SHARE_IN_A_GRAPH,
    LEAST_SHARE_OF_POINTS,
    find_strays,
    with_strays,
)
from rhograph.clustering.criteria import CRITERIA, best_partition
from rhograph.clustering.family import family_partitions
from rhograph.clustering.measures import Setting, walk_measures
from rhograph.clustering.partition import numbered, partition
from rhograph.errors import InputError
from rhograph.graphs.adjacency import as_adjacency, with_loops, with_values
from rhograph.graphs.build import knn_graph

STEPS = {"nearest_neighbors": (0, 1, 2, 4, 8, 16, 25), "precomputed": (0, 2, 8)}
EXPONENTS = {"nearest_neighbors": (0.1, 0.3, 0.5, 0.7, 1.0, 1.5), "precomputed": (0.5, 1.0)}


def neighbour_graph(points: Array, n_neighbors: int | None = None) -> sparse.csr_array:
    """The directed kNN graph in which a point counts as its own first neighbour; k = ⌈ln N⌉."""
    n = len(points)
    wanted = n_neighbors or int(np.ceil(np.log(n)))
    others = min(wanted, n) - 1
    arcs = knn_graph(points, others) if others > 0 else sparse.csr_array((n, n))
    return with_loops(arcs)


class GeneralizedSpectralClustering(ClusterMixin, BaseEstimator):
    """Spectral clustering on the generalised Laplacian (Sevi, Jonckheere and Kalogeratos, 2022).

    Each measure ν = ((Pᵀ)ᵗ·1)^α of a grid gives a partition, and a criterion that needs no labels
    keeps one. For points, the most and the least even measure are solved exactly, and the others
    within the span of those two's eigenvectors; so a grid of one or two measures is exact.

    A given graph has sinks and fringes that a neighbour graph lacks. There the walk may also step
    against an arc, degrees are regularised, each partition is refined under a block model, and
    partitions without directions and a consensus compete too.

    Parameters
    ----------
    n_clusters : int
        The number of clusters.
    random_state : int, RandomState or None
        Seeds k-means and the refinement.
    affinity : {"nearest_neighbors", "precomputed"}
        The first is for points. The second is for a graph, which may be directed and in any form
        that ``as_adjacency`` takes.
    n_neighbors : int, optional
        Counts the point itself; by default ⌈ln N⌉.
    method : {"generalized", "classical"}
        The second is the plain random walk on (A + Aᵀ)/2.
    criterion : {"auto", "likelihood", "calinski-harabasz", "modularity"}
        The likelihood of the points under one Gaussian a cluster, the authors' index, or the
        graph's modularity. ``"auto"`` is the first for points, and for a graph its likelihood
        under a degree-corrected block model.
    steps, exponents : sequence, optional
        The grid of t and α. By default it has 37 measures for points and 5 for a graph.

    Attributes
    ----------
    labels_ : ndarray
        Each sample's cluster.
    strays_ : ndarray of bool
        The samples whose component gets no cluster of its own: it has under a quarter of the mean
        cluster's size (a twentieth for points), or ``n_clusters`` others are larger. A point
        joins the nearest cluster. A graph's strays join the largest, or the smallest if they
        are as many as the mean cluster.
    measure_params_ : tuple or None
        The chosen (t, α), or ``None`` if the clusters come from no single measure.
    candidates_ : dict
        The partition for each (t, α).
    affinity_matrix_ : csr_array
        The graph.

    Examples
    --------
    >>> import networkx as nx
    >>> model = GeneralizedSpectralClustering(2, 0, affinity="precomputed")
    >>> model.fit_predict(nx.barbell_graph(4, 0))
    array([0, 0, 0, 0, 1, 1, 1, 1])
    """

    def __init__(
        self,
        n_clusters: int = 8,
        random_state: int | np.random.RandomState | None = None,
        *,
        affinity: str = "nearest_neighbors",
        n_neighbors: int | None = None,
        method: str = "generalized",
        criterion: str = "auto",
        steps: Sequence[int] | None = None,
        exponents: Sequence[float] | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.random_state = random_state
        self.affinity = affinity
        self.n_neighbors = n_neighbors
        self.method = method
        self.criterion = criterion
        self.steps = steps
        self.exponents = exponents

    _CHOICES: ClassVar = {
        "affinity": ("nearest_neighbors", "precomputed"),
        "method": ("generalized", "classical"),
        "criterion": ("auto", *CRITERIA),
    }

    def fit(self, X: GraphLike, y: None = None) -> GeneralizedSpectralClustering:
        """Cluster the rows of ``X``, or the nodes of the graph ``X``.

        Parameters
        ----------
        X : array or graph
            Points as rows, or with ``affinity="precomputed"`` a graph.
        y : None
            Unused, as in all of scikit-learn's clusterers.

        Returns
        -------
        GeneralizedSpectralClustering
            This estimator, fitted.

        Examples
        --------
        >>> points = [[0], [1], [2], [10], [11], [12]]
        >>> GeneralizedSpectralClustering(2, 0, n_neighbors=3).fit(points).labels_
        array([0, 0, 0, 1, 1, 1])
        """
        self._check_parameters()
        if self.affinity == "precomputed":
            points = None
            graph = as_adjacency(X)
            least_share = LEAST_SHARE_IN_A_GRAPH
            self.n_features_in_ = graph.shape[1]
        else:
            points = validate_data(self, X, dtype=np.float64, ensure_min_samples=2)
            graph = neighbour_graph(points, self.n_neighbors)
            least_share = LEAST_SHARE_OF_POINTS
        if self.n_clusters > graph.shape[0]:
            raise InputError(f"{self.n_clusters} clusters need as many nodes, not {graph.shape[0]}")
        self.affinity_matrix_ = graph
        self.strays_ = find_strays(graph, self.n_clusters, least_share)

        kept = ~self.strays_
        core = graph if kept.all() else graph[kept][:, kept]
        core = with_values(core, core.data / core.data.max(initial=0))  # free of the weights' unit
        by_measure, others = self._partitions(core)
        partitions = [*by_measure.values(), *others]
        best = 0
        if self.method == "generalized":
            core_points = None if points is None else points[kept]
            best = best_partition(partitions, self.criterion, core, core_points)

        if self.strays_.any():
            partitions = [numbered(own) for own in with_strays(partitions, self.strays_, points)]
        self.labels_ = partitions[best].copy()
        self.candidates_ = dict(zip(by_measure, partitions, strict=False))
        self.measure_params_ = list(by_measure)[best] if best < len(by_measure) else None
        return self

    def _partitions(self, graph: sparse.csr_array) -> tuple[dict[Setting, Array], list[Array]]:
        """The partition for each measure, and those that come from no single measure."""
        seed = check_random_state(self.random_state).randint(2**31 - 1)
        if self.method == "classical":
            return {}, [numbered(partition((graph + graph.T) / 2, self.n_clusters, seed))]
        steps, exponents = self._grid()
        count = connected_components(graph, directed=False)[0]
        if self.affinity == "precomputed" and count < self.n_clusters:
            return graph_candidates(graph, self.n_clusters, steps, exponents, seed)
        measures = walk_measures(graph, steps, exponents)
        if count < self.n_clusters:
            partitions = family_partitions(graph, list(measures.values()), self.n_clusters, seed)
        else:  # the components are the clusters, whatever the measure
            partitions = [partition(graph + graph.T, self.n_clusters)] * len(measures)
        return dict(zip(measures, map(numbered, partitions), strict=True)), []

    def _grid(self) -> tuple[Sequence[int], Sequence[float]]:
        steps = STEPS[self.affinity] if self.steps is None else self.steps
        exponents = EXPONENTS[self.affinity] if self.exponents is None else self.exponents
        return steps, exponents

    def _check_parameters(self) -> None:
        for name, choices in self._CHOICES.items():
            if getattr(self, name) not in choices:
                raise InputError(f"{name} is {getattr(self, name)!r}; choose from {choices}")
        counts = {"n_clusters": self.n_clusters, "n_neighbors": self.n_neighbors}
        for name, count in counts.items():
            default = count is None and name == "n_neighbors"
            if not (default or (isinstance(count, Integral) and count >= 1)):
                raise InputError(f"{name} is {count!r}; give a whole number, 1 or more")
        steps, exponents = self._grid()
        if min(steps, default=-1) < 0 or min(exponents, default=-1) < 0:
            raise InputError("steps and exponents each need at least one value, and none below 0")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        takes_graph = self.affinity == "precomputed"
        tags.input_tags.pairwise = takes_graph
        tags.input_tags.sparse = takes_graph
        return tags
