"""Copy current results into the docs: ``make docs``, after the workflow and the benchmarks.

Between ``<!-- KIND NAME -->`` and ``<!-- end -->`` goes a table of the workflow, a group of
benchmarks, or the API of a module. Each linked ``figures/NAME.png`` is copied.
``python docs/update.py api`` refreshes the API alone, which needs no results, and ``--results DIR``
takes the tables and figures of another run. What that run lacks stays as it is.

The comment of a table or a benchmark may go on with lines that pick a part of it, which then has
no caption or bold:

    <!-- table places_maps
    columns: graph | Isomap | embed = rhograph
    region: Europe, airports | geometric mean
    -->

``columns`` lists the headings to show, each with a new one after ``=`` if wanted. Any other line
names a heading, and keeps the rows that have one of its values there.
"""

import argparse
import importlib
import inspect
import re
import shutil
from collections.abc import Callable, Collection
from pathlib import Path

import pandas as pd

from rhograph._signature import signature

DOCS = Path(__file__).parent
RESULTS = DOCS.parent / "results"
BENCHMARKS = DOCS.parent / "benchmarks" / "results"
BLOCK = re.compile(
    r"(?P<start><!-- (?P<kind>\w+) (?P<name>\w\S*)\s(?P<picks>[^>]*)-->\n).*?<!-- end -->",
    re.DOTALL,
)
KINDS = ["table", "benchmark", "api", "figure"]


def picked(text: str, picks: list[str], file: Path) -> str:
    """The Markdown table that came from ``file``, or the part that the lines ``picks`` name."""
    if not picks:
        return text
    head, _, *rows = [_split(line.strip("|")) for line in text.split("\n\n")[0].splitlines()]
    cells = pd.DataFrame(rows, columns=head).map(lambda cell: cell.strip("*"))
    headings = dict(zip(head, head, strict=True))
    for pick in picks:
        key, _, listed = pick.partition(": ")
        wanted = _split(listed)
        if key == "columns":
            names = [item.split(" = ") for item in wanted]
            headings = {name[0]: name[-1] for name in names}
            _require(headings, head, file)
        else:
            _require([key], head, file)
            _require(wanted, list(cells[key]), file)
            cells = cells[cells[key].isin(wanted)]
    shown = cells[list(headings)].rename(columns=headings)
    return shown.to_markdown(index=False, disable_numparse=True) + "\n"


def _split(line: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", line)]


def _require(wanted: Collection[str], present: list[str], file: Path) -> None:
    for name in wanted:
        if name not in present:
            raise SystemExit(f"{file} has no {name!r}, only: {', '.join(dict.fromkeys(present))}")


def benchmark(file: Path) -> str:
    """Each case of a group beside its fastest peer."""
    rows = pd.read_csv(file, dtype={"size": str})
    rows = rows.sort_values("ratio", kind="stable").drop_duplicates(["task", "size"]).sort_index()
    rows = rows.dropna(axis=1, how="all").rename(columns={"megabytes": "MB"})
    cells = rows.map(_cell)
    return cells.rename(columns=lambda x: x.replace("_", " ")).to_markdown(index=False) + "\n"


def _cell(value: object) -> object:
    if pd.isna(value):
        return ""
    return f"{value:g}" if isinstance(value, float) else value


def api(module: str) -> str:
    """A table of the module's names, each with its call and its first sentence."""
    package = importlib.import_module(module)
    members = [getattr(package, name) for name in package.__all__]
    lines = ["| Name | What it is |", "|---|---|"]
    for member in sorted(filter(callable, members), key=lambda x: (x.__module__, x.__name__)):
        summary = inspect.getdoc(member).splitlines()[0].replace("``", "`")
        lines.append(f"| `{_call(member)}` | {summary} |")
    return "\n".join(lines) + "\n"


def _call(member: Callable) -> str:
    """The name with its parameters, if users call it. Types and long defaults are left out."""
    if inspect.isabstract(member) or member.__name__.endswith("Error"):
        return member.__name__
    parameters = signature(member).parameters.values()
    untyped = inspect.Signature([item.replace(annotation=item.empty) for item in parameters])
    return member.__name__ + re.sub(r"=\([^)]{18,}\)", "=…", str(untyped))


def refresh(page: Path, kinds: Collection[str], results: Path) -> None:
    """Rewrite a page's blocks of these kinds, and copy its figures if they are among them."""

    def filled(block: re.Match[str]) -> str:
        kind = block["kind"]
        name = block["name"]
        if kind not in kinds:
            return block[0]
        picks = block["picks"].splitlines()
        if kind == "table":
            file = results / "tables" / f"{name}.md"
            if not _found(file):
                return block[0]
            text = picked(file.read_text("utf-8"), picks, file)
        elif kind == "benchmark":
            file = BENCHMARKS / f"{name}.csv"
            text = picked(benchmark(file), picks, file)
        else:
            text = api(name)
        return block["start"] + text + "<!-- end -->"

    old = page.read_text("utf-8")
    new = BLOCK.sub(filled, old)
    if new != old:
        page.write_text(new, "utf-8")
    if "figure" in kinds:
        for figure in re.findall(r"\((?:docs/)?figures/(\w+\.png)\)", new):
            if _found(results / "figures" / figure):
                shutil.copy(results / "figures" / figure, DOCS / "figures")


def _found(file: Path) -> bool:
    if not file.exists():
        print(f"{file} is not there; the docs keep what they have")
    return file.exists()


def main() -> None:
    parser = argparse.ArgumentParser(description="Refresh the generated parts of the docs.")
    parser.add_argument("kinds", nargs="*", help=f"any of {', '.join(KINDS)}; by default all")
    parser.add_argument("--results", type=Path, default=RESULTS, help="a run's results folder")
    arguments = parser.parse_args()
    kinds = arguments.kinds or KINDS
    for kind in kinds:
        if kind not in KINDS:
            parser.error(f"unknown kind {kind!r}; choose from {', '.join(KINDS)}")
    for page in [DOCS.parent / "README.md", *DOCS.glob("*.md")]:
        refresh(page, kinds, arguments.results)


if __name__ == "__main__":
    main()
