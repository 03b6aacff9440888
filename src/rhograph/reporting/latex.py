"""Tables for LaTeX that stay legible in a two-column article."""

import re
import textwrap
import unicodedata
from dataclasses import dataclass

from pylatexenc.latexencode import unicode_to_latex

# What the encoder leaves. After a row's end the first two would be read as its options.
ESCAPES = str.maketrans({"[": "{[}", "*": "{*}", "|": r"{\textbar}"})
NUMBER = re.compile(r"[-+]?\d[\d.]*(e[-+]\d+)?( [±(].*)?")
MINUS = re.compile(r"(?<![\w.])-(?=\d)")
LETTER = 4.1  # points, on average, in \footnotesize
PADDING = 8  # points between columns
COLUMN = 225  # points: one column of a two-column article
LONGEST_CELL = 45  # letters; longer text wraps
MOST_ROWS = 42  # that fit on a page, under a caption


@dataclass(frozen=True)
class Cell:
    """What a table shows in one place."""

    text: str
    bold: bool = False


type Row = list[Cell]


def floating(name: str, caption: str, head: list[str], rows: list[Row]) -> str:
    """Set a table as a float. A wide one spans both columns, and a long one continues."""
    kind = "table*" if _width(head, rows) > COLUMN else "table"
    label = re.sub(r"[^A-Za-z0-9_.-]", "-", name)
    lines = [r"% Needs \usepackage{booktabs,adjustbox}"]
    for start in range(0, max(len(rows), 1), MOST_ROWS):
        if start == 0:
            title = rf"\caption{{{escaped(caption)}}}\label{{tab:{label}}}\smallskip"
        else:
            title = rf"{{\tablename~\ref{{tab:{label}}}, continued.\par}}\smallskip"
        lines += [
            rf"\begin{{{kind}}}[tp]\centering",
            title,
            r"\footnotesize\setlength{\tabcolsep}{4pt}",
            r"\begin{adjustbox}{max width=\linewidth}",
            tabular(head, rows[start : start + MOST_ROWS]),
            r"\end{adjustbox}",
            rf"\end{{{kind}}}",
        ]
    return "\n".join(lines)


def tabular(head: list[str], rows: list[Row]) -> str:
    """Set a bare ``tabular`` for booktabs. Rows with the same first cell form a group."""
    columns = _columns(head, rows)
    alignments = [_alignment(column) for column in columns]
    headings = map(_heading, head, columns, strict=True)
    lines = [
        rf"\begin{{tabular}}{{@{{}}{''.join(alignments)}@{{}}}}",
        r"\toprule",
        " & ".join(headings) + r" \\",
        r"\midrule",
    ]
    firsts = columns[0]
    grouped = alignments[0] == "l" and len(set(firsts)) < len(firsts)
    for index, row in enumerate(rows):
        cells = [_cell(cell) for cell in row]
        if grouped and index and firsts[index] == firsts[index - 1]:
            cells[0] = ""
        elif grouped and index:
            lines.append(r"\addlinespace")
        lines.append(" & ".join(cells) + r" \\")
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}"])


def escaped(text: str) -> str:
    """Keep text as text. Scripts other than Latin and Greek stay as typed, for LuaLaTeX."""
    letters = unicodedata.normalize("NFC", " ".join(text.split()))
    return "".join(map(_letter, letters)).replace("--", "-{}-")


def _letter(letter: str) -> str:
    if unicodedata.name(letter, "").startswith("CYRILLIC"):  # its commands need another encoding
        return letter
    return str(unicode_to_latex(letter, unknown_char_warning=False)).translate(ESCAPES)


def _cell(cell: Cell) -> str:
    text = escaped(cell.text)
    if NUMBER.fullmatch(cell.text):
        text = MINUS.sub("$-$", text)
    return rf"\textbf{{{text}}}" if cell.bold else text


def _columns(head: list[str], rows: list[Row]) -> list[list[str]]:
    return [[row[index].text for row in rows] for index in range(len(head))]


def _longest(texts: list[str]) -> int:
    return max(map(len, texts), default=0)


def _alignment(column: list[str]) -> str:
    if all(NUMBER.fullmatch(text) for text in column if text):
        return "r"
    return "p{20em}" if _longest(column) > LONGEST_CELL else "l"


def _heading_lines(heading: str, column: list[str]) -> list[str]:
    """Break a heading that is wider than its column into about two lines."""
    width = max(_longest(column), len(heading) // 2 + 3, 8)
    return textwrap.wrap(heading, width, break_long_words=False, break_on_hyphens=False)


def _heading(heading: str, column: list[str]) -> str:
    lines = [escaped(line) for line in _heading_lines(heading, column)]
    if len(lines) < 2:
        return "".join(lines)
    side = "r" if _alignment(column) == "r" else "l"
    stacked = r"\\".join(lines)
    return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{stacked}\end{{tabular}}"


def _width(head: list[str], rows: list[Row]) -> float:
    """Estimate a table's width in points."""
    letters = 0
    for heading, column in zip(head, _columns(head, rows), strict=True):
        letters += min(_longest(column + _heading_lines(heading, column)), LONGEST_CELL)
    return LETTER * letters + PADDING * (len(head) - 1)
