"""Tables with one row a node: labels, features, splits and densities."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from rhograph._types import Array
from rhograph.errors import InputError
from rhograph.io.delimited import is_number
from rhograph.io.heading import Expected, plain
from rhograph.io.ids import (
    IDS,
    NO_ID,
    among,
    countings,
    find_id_column,
    ids_by_position,
    spelled_as,
)
from rhograph.io.layout import read_table
from rhograph.io.locate import suffix
from rhograph.io.options import ReadOptions
from rhograph.io.table import Table

LABELS = ("label", "labels", "class", "classlabel", "target")
MAYBE_LABELS = ("category", "community", "group")
SPLITS = ("split", "set", "subset")
DENSITIES = ("density", "rho")
TU_TABLES = ("_node_labels.txt", "_node_attributes.txt", "_graph_indicator.txt")


@dataclass(frozen=True)
class NodeTable:
    """``rows`` are the rows of ``table`` that ``ids`` stand in; a repeated row counts once."""

    table: Table
    id_column: int | None
    ids: pd.Index
    rows: Array

    @property
    def others(self) -> list[int]:
        """The columns beside the ids, less a data frame's index."""
        index = [self.id_column, *self.table.row_numbers()]
        if 0 in self.table.named([""]):
            index.append(0)
        return [column for column in range(self.table.width) if column not in index]

    def pick(self, wanted: str | None, known: tuple[str, ...], what: str) -> int:
        """The column asked for, or the one with a known name, or the only one there is."""
        table = self.table
        fix = "choose with --label-column" if what == "labels" else f"head one {known[0]!r}"
        if wanted and table.column(wanted) == self.id_column:
            raise InputError(
                f"{table.text.path}: column {wanted} holds the ids, so not the {what}; "
                "give another, or --id-column"
            )
        if wanted:
            return table.column(wanted)
        if suffix(table.text.path) == ".content":
            return table.width - 1
        columns = [i for i in table.named(known) if i in self.others] or self.others
        if not columns:
            raise InputError(f"{table.text.path} has ids and no {what}; add their column")
        if len(columns) > 1:
            raise table.doubt(columns, what, fix)
        return columns[0]

    def label_column(self, wanted: str | None) -> int:
        """The column of classes. One that gives each node a name of its own is in doubt."""
        named = [column for column in self.table.named(LABELS) if column in self.others]
        column = self.pick(wanted, LABELS if named else MAYBE_LABELS, "labels")
        if wanted or self.table.is_numeric(column):
            return column
        labels = self.strings(column)
        labels = labels[labels != ""]
        rivals = [other for other in self.others if other != column]
        if labels.is_unique and len(labels) > (2 if rivals else 10):
            raise InputError(
                f"{self.table.text.path}: column {self.table.name(column)} differs in every row, "
                "so it may hold names or classes; give the classes' --label-column"
            )
        return column

    def strings(self, column: int) -> pd.Series:
        """A column's text by id."""
        return self.table.strings(column).take(self.rows).set_axis(self.ids)


def read_nodes(
    path: Path, known: pd.Index, id_column: str | None = None, options: ReadOptions | None = None
) -> NodeTable:
    """Read a table about the nodes ``known``; it may name others too."""
    options = replace(options or ReadOptions(), id_column=id_column)
    table = read_table(path, Expected(_has_usual_names, set(known)), options, beside_graph=True)
    from_one = path.name.removesuffix(".gz").endswith(TU_TABLES)
    if id_column and id_column != "none" and _has_column(table, id_column):
        column: int | None = table.column(id_column)
    elif id_column == "none" or table.width == 1 or (from_one and not table.names):
        column = None
    else:
        unlikely = table.named(LABELS + MAYBE_LABELS + SPLITS + DENSITIES)
        unlikely = [other for other in unlikely if table.is_numeric(other)]
        if options.label_column and _has_column(table, options.label_column):
            unlikely.append(table.column(options.label_column))
        column = find_id_column(table, known, unlikely)
        if column is None and (table.named(IDS) or _looks_like_ids(table)):
            column = (table.named(IDS) or [0])[0]
    if column is None:
        return _by_position(table, known, from_one, chosen=id_column == "none")
    nodes = by_id(table, column, known)
    if not among(nodes.ids, known).any():
        raise InputError(
            f"no id in {path} is a node of the graph ({nodes.ids[0]!r} there, {known[0]!r} here); "
            "write the ids alike, or give --id-column"
        )
    if not id_column and not table.named(IDS):
        _check_not_values(nodes, column, known)
    if column:
        table.notes.append(f"{path.name}: the ids are in column {table.name(column)}")
    without = int(table.strings(column).isin(NO_ID).sum())
    if without:
        table.notes.append(f"{path.name}: {without} rows without an id were not used")
    return nodes


def _has_usual_names(row: list[str]) -> bool:
    names = [plain(cell) for cell in row]
    usual = {*IDS, *LABELS, *MAYBE_LABELS, *SPLITS, *DENSITIES}
    return not is_number(row[0]) and not usual.isdisjoint(names)


def _has_column(table: Table, wanted: str) -> bool:
    return bool(table.named([plain(wanted)])) or wanted.strip().isdecimal()


def _looks_like_ids(table: Table) -> bool:
    """Whether the first column has text or whole numbers that differ in every row."""
    return (table.is_whole(0) or not table.is_numeric(0)) and table.strings(0).is_unique


def _check_not_values(nodes: NodeTable, column: int, known: pd.Index) -> None:
    """Refuse numbers that are not the graph's, in a table with one row for each numbered node."""
    table = nodes.table
    if table.cells.num_rows != len(known) or among(nodes.ids, known).all():
        return
    if table.is_numeric(column) and any(
        among(known, numbers).all() for numbers in countings(table)
    ):
        raise InputError(
            f"{table.text.path}: column {table.name(column)} differs from the graph's nodes, so it "
            f"may hold ids or values; give --id-column {column + 1}, or --id-column none"
        )


def _by_position(table: Table, known: pd.Index, from_one: bool, chosen: bool) -> NodeTable:
    path = table.text.path
    lists_nodes = table.width == 1 and table.strings(0).is_unique
    if lists_nodes and not chosen and not from_one and among(table.strings(0), known).all():
        raise InputError(
            f"{path} has one column, which may hold ids or each node's value; "
            "add a second column, or give --id-column none"
        )
    ids = ids_by_position(table, known, from_one)
    table.notes.append(f"{path.name} has no ids; its rows are the nodes {ids[0]} to {ids[-1]}")
    return NodeTable(table, None, ids, np.arange(len(ids)))


def by_id(table: Table, column: int, known: pd.Index | None = None) -> NodeTable:
    """Index a table by a column. Rows that share an id must agree."""
    ids = table.strings(column)
    if known is not None:
        ids = spelled_as(ids, known)
    absent = ids.isin(NO_ID).to_numpy(bool)
    if absent.any() and (known is None or absent.all()):
        raise table.error(absent.argmax(), "a row has no id; add one, or give another --id-column")
    repeated = ids.duplicated().to_numpy() & ~absent
    if repeated.any():
        involved = np.flatnonzero(ids.duplicated(keep=False) & ~absent)
        distinct = involved[~table.cells.take(involved).to_pandas().duplicated().to_numpy()]
        clashes = distinct[repeated[distinct]]
        if clashes.size:
            problem = f"the id {ids[clashes[0]]!r} has another row that differs"
            fix = "keep one of them, or give another --id-column, or none"
            raise table.error(clashes[0], f"{problem}; {fix}")
    rows = np.flatnonzero(~absent & ~repeated)
    return NodeTable(table, column, pd.Index(ids.take(rows)), rows)


def read_density(path: Path, nodes: pd.Index) -> Array:
    """Each node's density, from a table such as ``rhograph density`` writes."""
    found = read_nodes(path, nodes)
    values = found.table.numbers(found.pick(None, DENSITIES, "densities"), "the density")
    bad = np.flatnonzero(values <= 0)
    if bad.size:
        raise found.table.error(bad[0], "a density must be above 0; mend it")
    places = found.ids.get_indexer(nodes)
    if (places < 0).any():
        raise InputError(f"{path} has no density for the node {nodes[places.argmin()]!r}; add it")
    return values[found.rows[places]]
