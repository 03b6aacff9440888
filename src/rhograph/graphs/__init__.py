"""From points, or another library's graph, to a sparse adjacency matrix."""
