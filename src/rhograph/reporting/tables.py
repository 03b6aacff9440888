"""One table as CSV, Markdown, HTML and LaTeX."""

import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
from tabulate import tabulate

from rhograph.errors import InputError
from rhograph.io.formulas import guarded
from rhograph.reporting import latex
from rhograph.reporting.frames import read_frame
from rhograph.reporting.latex import Cell
from rhograph.reporting.titles import heading, title
from rhograph.reporting.webpage import table_page

DIGITS = "#.3g"


def plain(
    out: Path,
    name: str,
    caption: str,
    source: Path,
    highest: str | Sequence[str] = (),
    lowest: str | Sequence[str] = (),
    within: str | Sequence[str] = (),
    across: bool = False,
    unranked: str | Sequence[str] = (),
) -> None:
    """Set ``source/NAME.csv`` as it is, to three significant digits, with the best in bold.

    Parameters
    ----------
    out, name, caption, source
        As the rule passes them.
    highest, lowest : str or list of str
        The columns whose highest, or lowest, value is the best.
    within : str or list of str
        The columns that divide the rows into groups, each with a best of its own.
    across : bool
        Compare the columns with each other in each row, and not the rows.
    unranked : str or list of str
        Rows that hold one of these names do not compete: an oracle, say.
    """
    data = read_frame(source / f"{name}.csv")
    groups = _listed(within)
    require_columns(data, name, [*_listed(highest), *_listed(lowest), *groups])
    shown = data.apply(_shown_column)
    competing = ~data.isin(_listed(unranked)).any(axis="columns")
    bold = pd.DataFrame(False, data.index, data.columns)
    for word, columns in {"highest": _listed(highest), "lowest": _listed(lowest)}.items():
        if not columns:
            continue
        scores = data.loc[competing, columns].map(rounded)
        keys = [data[group] for group in groups]
        bold.loc[competing, columns] = best(scores, word == "highest", keys, across)
        caption += " " + _bold_note(word, columns, groups, across, _listed(unranked))
    write_table(out / name, data, shown.rename(columns=heading), caption, bold)


def require_columns(data: pd.DataFrame, name: str, columns: Sequence[str]) -> None:
    """Refuse a rule that names a column which its table lacks."""
    for column in columns:
        if column not in data:
            known = ", ".join(data.columns)
            raise InputError(f"The table {name} has no column {column!r}. It has: {known}.")


def best(
    scores: pd.DataFrame, high: bool, groups: Sequence[pd.Series] = (), across: bool = False
) -> pd.DataFrame:
    """Mark the best score of each column in each group, or of each row. Ties are all marked."""
    signed = scores if high else -scores
    if across:
        return signed.eq(signed.max(axis="columns"), axis="index")
    if groups:
        return signed == signed.groupby(list(groups), dropna=False).transform("max")
    return signed == signed.max()


def rounded(value: float, spec: str = DIGITS) -> float:
    """A number as a table shows it, so that numbers that look equal are equal."""
    return float(format(value, spec))


def cell(value: object, spec: str = DIGITS) -> str:
    """A value as a table shows it; a missing one is empty."""
    if not isinstance(value, float):
        return str(value)
    return "" if pd.isna(value) else format(value + 0.0, spec).rstrip(".")


def write_table(
    stem: Path,
    data: pd.DataFrame,
    shown: pd.DataFrame,
    caption: str,
    bold: pd.DataFrame | None = None,
) -> None:
    """Write ``data`` as CSV, and ``shown`` as Markdown, HTML, a LaTeX float and a ``tabular``.

    Parameters
    ----------
    stem : pathlib.Path
        The files' path without a suffix.
    data : pandas.DataFrame
        All the numbers.
    shown : pandas.DataFrame
        The text for a reader.
    caption : str
        Plain text.
    bold : pandas.DataFrame, optional
        True for the cells to set in bold. It has the shape of ``shown``.
    """
    text = data.select_dtypes(exclude=["number", "bool"]).astype("string")
    safe = data.assign(**{column: guarded(text[column]) for column in text})
    safe.to_csv(f"{stem}.csv", index=False, float_format="%.6g")

    if bold is None:
        bold = pd.DataFrame(False, shown.index, shown.columns)
    head = list(shown.columns)
    pairs = zip(shown.to_numpy(), bold.to_numpy(), strict=True)
    rows = [list(map(Cell, texts, marks, strict=True)) for texts, marks in pairs]
    pages = {
        "md": _markdown_table(caption, head, rows),
        "html": table_page(stem.name, caption, head, rows),
        "tex": latex.floating(stem.name, caption, head, rows),
        "tabular.tex": latex.tabular(head, rows),
    }
    for suffix, page in pages.items():
        Path(f"{stem}.{suffix}").write_text(page + "\n", "utf-8")


def _listed(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _shown_column(column: pd.Series) -> pd.Series:
    return column.map(lambda value: title(cell(value), str(column.name)))


def _bold_note(
    word: str, columns: list[str], groups: list[str], across: bool, unranked: list[str]
) -> str:
    names = ", ".join(map(heading, columns))
    note = f"Bold: the {word} of {names} in each row" if across else f"Bold: the {word} {names}"
    if groups and not across:
        note += " for each " + " and ".join(map(heading, groups))
    if unranked:
        note += ", apart from " + " and ".join(unranked)
    return note + "."


def _markdown_table(caption: str, head: list[str], rows: list[latex.Row]) -> str:
    body = [[_markdown(item.text, item.bold) for item in row] for row in rows]
    table = tabulate(body, [_markdown(name) for name in head], "pipe", disable_numparse=True)
    return f"{table}\n\n{_markdown(caption)}"


def _markdown(text: str, bold: bool = False) -> str:
    safe = re.sub(r"([\\`*_\[\]<>|&$~])", r"\\\1", " ".join(text.split()))
    return f"**{safe}**" if bold else safe
