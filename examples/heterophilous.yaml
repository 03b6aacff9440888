# The graphs on which the manual scores `rhograph classify`. Put the five files from
# https://github.com/yandex-research/heterophilous-graphs (Platonov et al. 2023) into data/, then run
#     snakemake --cores 8 classify --configfile examples/heterophilous.yaml
datasets:
  - cora
  - citeseer
  - pubmed
  - {name: Chameleon, graph: data/chameleon_filtered.npz}
  - {name: Squirrel, graph: data/squirrel_filtered.npz}
  - {name: Minesweeper, graph: data/minesweeper.npz}
  - {name: Texas, graph: data/texas.npz}
  - {name: Wisconsin, graph: data/wisconsin.npz}
