"""Whole processes, on graphs in a disk at mean degree 20 whose nodes are in no order."""

import json
from functools import partial

import networkx as nx
import pandas as pd
import scipy.io
from harness import Case, command

import rhograph as rg

# networkx is the faster reader of a small file, and NetworKit that of a large one.
NETWORKX = {
    "networkx, reading only": "import networkx as x; "
    "print(x.read_edgelist('g', delimiter=',').size())"
}
NETWORKIT = {
    "NetworKit, reading only": "import networkit as k; "
    "print(k.graphio.EdgeListReader(',', 0, continuous=False).read('g').numberOfEdges())"
}
GRAPHML = {"networkx, reading only": "import networkx as x; print(x.read_graphml('g.xml').size())"}
EIGENPAIRS = (
    "import rhograph as rg; rg.smallest_eigenpairs(rg.laplacian(rg.read_graph('g').adjacency), 10)"
)
LIBRARIES = "import pandas, scipy.sparse.csgraph, scipy.special, typer; from pydantic import Field"


class Folder:
    """A folder with a sampled graph of ``n`` nodes as the file ``g``, and the cases on it."""

    def __init__(self, path, n):
        self.path = path
        self.n = n
        self.sample = f"sample --space disk -n {n} --mean-degree 20.6 --out sampled.csv"
        self.rhograph(self.sample)()
        # The peers take neither a header nor a loop.
        edges = pd.read_csv(path / "sampled.csv", engine="pyarrow").query("source != target")
        edges.to_csv(path / "g", header=False, index=False)

    def rhograph(self, line):
        return partial(command, "rhograph", *line.split(), cwd=self.path)

    def python(self, code):
        return partial(command, "python", "-c", code, cwd=self.path)

    def case(self, task, ours, peers=None, same=None):
        programs = {name: self.python(code) for name, code in (peers or {}).items()}
        return Case(task, f"{10 * self.n:,} edges", ours, programs, same)

    def run(self, task, line, peers=None, same=None):
        return self.case(f"rhograph {task}", self.rhograph(line), peers, same)


def same_count(ours, theirs):
    return json.loads(ours.stdout)["edges"] == int(theirs.stdout.split()[-1])


def quick(folder, reader):
    yield folder.run("sample", folder.sample)
    yield folder.run("info", "info g --json", reader, same_count)
    yield folder.run("density", "density g --out out.csv", reader)
    yield folder.run("operator", "operator g --out out.npz")
    yield folder.run("stability", "stability g --out out.csv")
    yield folder.case("read_graph and smallest_eigenpairs", folder.python(EIGENPAIRS))


def slower(folder):
    yield folder.run("sample --knn", f"sample --space disk -n {folder.n} --knn 10 --out out.csv")
    yield folder.run("density --weights", "density g --weights --out out.csv")
    yield folder.run("subsample", f"subsample g -n {folder.n // 10} --out out.csv")
    yield folder.run("cluster", "cluster g -k 40 --method classical --out out.csv")


def formats_and_map(folder):
    adjacency = rg.read_graph(folder.path / "g").adjacency
    scipy.io.savemat(folder.path / "g.mat", {"A": adjacency})
    nx.write_graphml(nx.from_scipy_sparse_array(adjacency), folder.path / "g.xml")
    yield folder.run("info, MATLAB", "info g.mat --json")
    yield folder.run("info, GraphML", "info g.xml --json", GRAPHML, same_count)
    yield folder.run("embed", "embed g --out out.csv")


def cases(scratch):
    small = Folder(scratch, 2000)
    yield Case("rhograph --help", "", small.rhograph("--help"))
    yield Case("importing a command's libraries", "", small.python(LIBRARIES))
    yield from quick(small, NETWORKX)
    yield from slower(small)
    yield from formats_and_map(small)
    yield from formats_and_map(Folder(scratch, 20_000))
    yield from slower(Folder(scratch, 100_000))
    yield from quick(Folder(scratch, 1_000_000), NETWORKIT)
