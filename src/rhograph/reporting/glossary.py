"""What a figure calls the methods whose short names say nothing to a new reader."""

EXPLAINED = {
    # classifiers
    "cnet1": "CNet-1: a GCN",
    "cnet2": "CNet-2: normalised by column",
    "cnet3": "CNet-3: learns node weights",
    "cnet4": "CNet-4: corrected for density",
    "cnet1_scaled": "CNet-1, scaled up (control)",
    "cnet2_scaled": "CNet-2, scaled up",
    "cnet4_unit": "CNet-4, scaled down",
    # densities from edges
    "degree": "degree: counting neighbours",
    "PNet": "PNet: a GCN trained on circles",
    "BPNet": "BPNet: a GCN trained to find the centre",
    "learned": "learned: rhograph's estimator",
    "constant": "a constant",
    "walk": "random walk on the arcs",
    "arcs": "rhograph, from the arcs alone",
    # densities from more than edges
    "kernel": "kernel: sees the coordinates",
    "kNN_distances": "kNN estimate, from distances",
    "best_kNN": "kNN estimate at its best k",
    "points": "rhograph's point_density",
    # Laplacians
    "combinatorial": "combinatorial Laplacian",
    "random_walk": "random-walk Laplacian",
}
