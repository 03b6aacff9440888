"""The one test that tells a table's titles and header from its data."""

import re
from collections.abc import Callable, Container
from dataclasses import dataclass
from enum import Enum, auto

from rhograph.io.delimited import is_number

type Rows = list[list[str]]
MISSING = ("", "\\N", "?", "nan", "NaN", "N/A", "#N/A", "<NA>")
MAYBE_MISSING = ("NA", "null", "NULL", "None")
MOST_TITLES = 10
NAME = re.compile(r"(?=.*[^\W\d_])[^\d/@]*\d?[^\d/@]*")  # a word, with one digit at most
SYMBOL = re.compile(r"[A-Z]+\d[A-Z]*")  # such as a gene's


class Verdict(Enum):
    """What a row is. A ``STRANGER`` is data if one of its cells occurs again, else in doubt."""

    HEADER = auto()
    DATA = auto()
    DOUBT = auto()
    STRANGER = auto()


@dataclass(frozen=True)
class Expected:
    """What a reader knows of its table: the usual names of its columns, and the graph's nodes."""

    has_usual_names: Callable[[list[str]], bool]
    nodes: Container[str] = ()


def plain(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", name.lower())


def words(name: str) -> list[str]:
    """The words of a name such as ``trueLabel`` or ``Latitude (deg)``, in lower case."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def judge(row: list[str], below: Rows, expected: Expected) -> Verdict:
    """Whether a row names the columns of the rows below it."""
    if _heads_a_matrix(row, below):
        return Verdict.HEADER
    if row[0] in expected.nodes:
        return Verdict.DATA
    if _counts_the_columns(row, below):
        return Verdict.DOUBT
    names = [cell for cell in row if _is_text(cell)]
    others = [other for other in below if other != row]
    cells = {cell for other in others for cell in other}
    usual = expected.has_usual_names(row)
    has_numbers = any(map(is_number, row))
    recurs = any(name in cells or name in expected.nodes for name in names)
    if not row[0] and all(other[0] for other in below) and not recurs:
        return Verdict.HEADER  # a data frame's index has no name
    if _text_above_numbers(row, others):
        if usual:
            return Verdict.HEADER
        if recurs:
            return Verdict.DATA
        return Verdict.DOUBT if has_numbers else Verdict.HEADER
    shapes = set(map(_shape, cells - set(names)))
    if usual and not all(_shape(name) in shapes for name in names[:2]):
        return Verdict.DOUBT if recurs and not expected.nodes else Verdict.HEADER
    if recurs or len(below) < 2 or is_number(row[0]) or (has_numbers and not expected.nodes):
        return Verdict.DATA
    like_data = any(_shape(name) in shapes or not NAME.fullmatch(name) for name in names[:2])
    return Verdict.DATA if like_data or not names else Verdict.STRANGER


def count_titles(rows: Rows, width: int, expected: Expected) -> int:
    """The number of rows on top that can be neither the header nor data."""
    count = 0
    reach = min(MOST_TITLES, len(rows) - 1)
    while count < reach and _may_be_title(rows[count], rows[count + 1 :], width, expected):
        count += 1
    if count and judge(rows[count], rows[count + 1 :], expected) is not Verdict.DATA:
        return count
    # Right above data, a row of another width may be a faulty row of data.
    ids = [row[0] for row in rows[count:]]
    for index, row in enumerate(rows[:count]):
        above_numbers = all(map(is_number, ids))
        prose = " " in row[0] and not any(" " in cell for cell in ids)
        if not (above_numbers or prose):
            return index
    return count


def _may_be_title(row: list[str], below: Rows, width: int, expected: Expected) -> bool:
    ids = {cell for other in below[1:] or below for cell in other[:2]}
    if is_number(row[0]) or row[0] in expected.nodes or ids & set(row[:2]):
        return False
    usual = expected.has_usual_names(row)
    next_fits = len(below[0]) >= max(width - 1, 2)
    if next_fits and expected.has_usual_names(below[0]) and (not usual or len(row) < width):
        return len(row) != width or _text_above_numbers(row, below[1:])
    if len(row) == width or not row[0] or (usual and len(row) > 1):
        return False
    return not (len(row) == width - 1 and has_row_names(below, expected))


def has_row_names(rows: Rows, expected: Expected) -> bool:
    """Whether the first column is like the row names that R writes without a heading."""
    first = [row[0] for row in rows]
    counts_up = len(first) > 2 and first == [str(number + 1) for number in range(len(first))]
    square = len(rows) == len(rows[0]) - 1 > 2
    return counts_up or square or first[0] in expected.nodes


def _is_text(cell: str) -> bool:
    return not is_number(cell) and cell not in MISSING and cell not in MAYBE_MISSING


def _text_above_numbers(row: list[str], below: Rows) -> bool:
    """Whether in some column the row has text, and the rows below have only numbers."""
    for column, name in enumerate(row):
        cells = [other[column] for other in below if column < len(other)]
        if _is_text(name) and any(map(is_number, cells)) and not any(map(_is_text, cells)):
            return True
    return False


def _heads_a_matrix(row: list[str], below: Rows) -> bool:
    """Whether the row lists the first cells of the rows below, after a corner."""
    first = {other[0] for other in below}
    all_differ = len(first) == len(below) > (2 if row[0] else 1)
    return all_differ and not is_number(row[0]) and first <= set(row[1:])


def _counts_the_columns(row: list[str], below: Rows) -> bool:
    """Whether the row may be the 0, 1, 2 that pandas writes above columns without names."""
    if len(row) < 2 or not below or row != [str(number) for number in range(len(row))]:
        return False
    return len(row) > 3 or all(is_number(other[0]) and "." in other[0] for other in below)


def _shape(cell: str) -> str:
    """What ids of one family share: ``n1`` and ``n22``, ``u`` and ``v``, ``MDM2`` and ``RAF1``."""
    if SYMBOL.fullmatch(cell) and not cell.startswith(("GENE", "NODE", "ID")):
        return "SYMBOL"
    lettered = re.sub(r"(?<![A-Za-z])[A-Za-z]$|(?<=[a-z])[A-Z]$", "?", cell)
    return re.sub(r"\d+", "0", lettered)
