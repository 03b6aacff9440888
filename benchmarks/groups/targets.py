"""The targets outside ``all``, each in a cold ``snakemake --cores 2`` run of its own.

A target has a small row, and one on its default data, with fewer seeds where its size says so.
Memory is that of the largest process. Set ``RHOGRAPH_DATA``, or the rows of ``places`` and
``proteins`` include their downloads.
"""

from harness import REPOSITORY, Case
from snakemake_runs import configured, planetoid_folder, snakemake

SMALL_GRAPH = {"datasets": ["generated"], "seeds": 2}
GCN = {"call": "torch_geometric.nn:GCN", "params": {"hidden_channels": 16, "num_layers": 2}}
RATES = {"lr": {"parameter": "citation.lr", "values": [0.003, 0.01, 0.03]}}
CONFIGS = {
    "compare": {
        "a PyG GCN, generated graph, 2 seeds": SMALL_GRAPH | {"models": {"gcn": GCN}},
        "a PyG GCN, 3 citation graphs, 2 of 10 seeds": {"seeds": 2, "models": {"gcn": GCN}},
    },
    "classify": {
        "generated graph, 2 seeds": SMALL_GRAPH | {"classify": {"repeats": 2}},
        "3 citation graphs, 2 of 10 seeds": {"classify": {"repeats": 2}},
    },
    "sweeps": {
        "3 rates, generated graph, 2 seeds": SMALL_GRAPH | {"sweeps": RATES},
        "3 rates, 3 citation graphs, 2 of 10 seeds": {"seeds": 2, "sweeps": RATES},
    },
    "places": {
        "1 region, 300 nodes": {"places": {"regions": ["europe_airports"], "nodes": 300}},
        "8 regions, up to 2,000 nodes": {},
    },
    "proteins": {
        "2 epochs, 2 splits": {"proteins": {"epochs": 2, "repeats": 2}},
        "25 epochs, 2 of 10 splits": {"proteins": {"repeats": 2}},
    },
    "link prediction": {
        "generated graph, 20 epochs, 2 seeds": SMALL_GRAPH | {"link_prediction": {"epochs": 20}},
        "Cora, 200 epochs, 2 of 3 seeds": {"datasets": ["cora"], "seeds": 2},
    },
}
EXAMPLES = {"link prediction": REPOSITORY / "examples" / "link_prediction" / "Snakefile"}


def cases(scratch):
    planetoid_folder()
    for target, sizes in CONFIGS.items():
        words = ["--snakefile", EXAMPLES[target]] if target in EXAMPLES else [target]
        for index, (size, config) in enumerate(sizes.items()):
            folder = configured(scratch / f"{target} {index}", config)
            yield Case(target, size, snakemake(folder, *words), repeat=False)
