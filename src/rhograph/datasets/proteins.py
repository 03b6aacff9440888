"""PROTEINS, by Borgwardt et al. (2005) after Dobson and Doig (2003): enzymes and other proteins."""

from pathlib import Path

from rhograph.datasets.download import Pinned, fetch

UPSTREAM = (
    "https://raw.githubusercontent.com/JiaxuanYou/graph-generation/"
    "3444b8ad2fd7ecb6ade45086b4c75f8e2e9f29d1/dataset/PROTEINS_full"
)
SHA256 = {
    "A": "4c4b33e272fc95cac6d27ed6d5d12b9a852c8610e91fff59f8f0dbdd5a20df67",
    "graph_indicator": "8d4ff1e852a5c28561e9bffb44cf9490bc552b13a3b6156dd12dc7f44e9afc4a",
    "graph_labels": "c0ef9810c440775252872318d0c8adc385588e14bc4c47a2c34aa96ee3c7cdcd",
    "node_labels": "f758e8ad3d6e3c026b50833d75f6f90735b94eb3345e4243707f495ca8afea8d",
}
FILES = [Pinned(UPSTREAM, f"PROTEINS_full_{part}.txt", sha256) for part, sha256 in SHA256.items()]


def store(out: Path) -> None:
    """Fill ``out`` with the checked files, which makes it a TU folder."""
    for file in FILES:
        (out / file.name).write_bytes(fetch(file))
