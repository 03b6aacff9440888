"""Finding the column of a table that holds the graph's nodes."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rhograph._types import Array
from rhograph.errors import InputError
from rhograph.io.records import numbered_nodes
from rhograph.io.spelling import canonical
from rhograph.io.table import Table

NODES = ("node", "nodeid", "vertex", "nodes", "nodename")
IDS = (*NODES, "id")
NO_ID = ("", "\\N")


def among(ids: pd.Series | pd.Index, known: pd.Series | pd.Index) -> Array:
    """Whether each id is one of ``known``. pandas' ``isin`` would loop over those in Python."""
    text = pa.large_string()
    found = pc.is_in(pa.array(ids, text), value_set=pa.array(known, text))
    return found.to_numpy(zero_copy_only=False)


def spelled_as(ids: pd.Series, known: pd.Index) -> pd.Series:
    """The ids as the graph spells them, where only an accent's encoding or a ``.0`` differs."""
    found = among(ids, known)
    if found.all():
        return ids
    spelling = pd.Series(known, _keys(known))
    spelling = spelling[~spelling.index.duplicated()].reindex(_keys(ids))
    return ids.where(found, spelling.set_axis(ids.index).fillna(ids))


def find_id_column(table: Table, known: pd.Index, unlikely: list[int]) -> int | None:
    """The column whose values are the nodes ``known``, if there is one.

    The ``unlikely`` columns are named as something else, and never count.
    """
    named = table.named(NODES) or table.named(IDS)
    usual = named[0] if named else 0
    hits = {}
    for column in range(table.width):
        if column == usual or (column not in unlikely and _may_hold_ids(table, column)):
            ids = spelled_as(table.strings(column), known)
            hits[column] = ids[among(ids, known)].nunique()
    if not named and not _is_varied(table.sample(usual)) and table.is_numeric(usual):
        del hits[usual]
    best = max(hits.values(), default=0)
    if not best:
        return None
    rivals = [i for i in hits if 2 * hits[i] >= best and not _is_copy(table, i, usual)]
    if not hits.get(usual):
        candidates = rivals
    elif hits[usual] == best and not _may_be_row_numbers(table, usual):
        return usual
    else:
        candidates = [usual, *rivals]
    if len(candidates) > 1:
        raise table.doubt(candidates, "ids", "choose with --id-column")
    return candidates[0]


def countings(table: Table) -> list[pd.Index]:
    """The numbers of a table's rows, from 0 and from 1."""
    return [numbered_nodes(table.cells.num_rows, start) for start in (0, 1)]


def ids_by_position(table: Table, known: pd.Index, from_one: bool = False) -> pd.Index:
    """The ids of a table that has none: its rows are the nodes 0, 1, 2 or 1, 2, 3, in order."""
    rows = table.cells.num_rows
    for ids in countings(table)[1:] if from_one else countings(table):
        if among(known, ids).all() and (from_one or (ids[0] in known and ids[-1] in known)):
            return ids
    raise InputError(
        f"no id in {table.text.path} is a node of the graph ({table.strings(0)[0]!r} there, "
        f"{known[0]!r} here), and its {rows} rows are not one for each numbered node; "
        "write the ids alike, or give --id-column"
    )


def _keys(ids: pd.Series | pd.Index) -> pd.Index:
    return canonical(ids).str.replace(r"^(-?\d+)\.0$", r"\1", regex=True)


def _is_varied(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell not in NO_ID]
    return 2 * len(set(filled)) > len(filled) or len(set(filled)) > 20


def _may_hold_ids(table: Table, column: int) -> bool:
    """Whether the first cells are nearly all different, and are not fractions."""
    cells = [cell for cell in table.sample(column) if cell not in NO_ID]
    if not cells or len(set(cells)) < 0.9 * len(cells):
        return False
    whole = all(cell.removesuffix(".0").lstrip("-").isdecimal() for cell in cells)
    return whole or not table.is_numeric(column)


def _is_copy(table: Table, column: int, other: int) -> bool:
    return bool(table.cells[column].equals(table.cells[other]))


def _may_be_row_numbers(table: Table, column: int) -> bool:
    return table.width > 2 and table.counts_up(column) and column not in table.named(NODES)
