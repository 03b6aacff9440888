"""The entry point: the list of commands, and errors as one line."""

import atexit
import gc
import os
import sys
from typing import NoReturn

import typer

from rhograph.cli import (
    clustering,
    describing,
    estimating,
    learning,
    making,
    mapping,
    operators,
    stability,
    store,
    workflow,
)
from rhograph.cli.console import one_line
from rhograph.errors import InputError

OBJECTS_PER_COLLECTION = 50_000

app = typer.Typer(
    help="Density-aware graph learning. Each command has examples in its --help.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in (
    describing.info,
    estimating.density,
    mapping.embed,
    estimating.subsample,
    operators.operator,
    learning.classify,
    clustering.cluster,
    stability.stability,
    making.sample,
):
    app.command()(command)
app.command(cls=workflow.PassesWordsOn)(workflow.run)
stored = typer.Typer(help="List, explain and prune the workflow's stored results.")
stored.command("list")(store.list_entries)
stored.command(cls=workflow.PassesWordsOn)(store.why)
stored.command(cls=workflow.PassesWordsOn)(store.prune)
app.add_typer(stored, name="store")


def main(arguments: list[str] | None = None) -> NoReturn:
    """Exit with 0, with 2 for a wrong command line, or with 1 for bad input."""
    if arguments is None:
        arguments = sys.argv[1:]
        _prepare_process()
    try:
        sys.exit(app(arguments or ["--help"], "rhograph", standalone_mode=False) or 0)
    except InputError as error:
        _fail(str(error))
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        _fail(f"{where}{error.strerror or error}; check the path, its permissions and the disk")
    except MemoryError:
        _fail("out of memory; use a smaller graph or radius, or a larger machine")
    except Exception as error:
        if not hasattr(error, "format_message"):  # typer exports no base for its usage errors
            raise
        _fail(f"{error.format_message().rstrip('.')}; see --help", 2)


def _prepare_process() -> None:
    """Cut the idle work of a process that loads large libraries for a short task.

    Python would search their objects for garbage hundreds of times as they load, and again at
    exit. Each BLAS thread would spin for a tenth of a second whenever it waits for work.
    """
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    atexit.register(gc.freeze)
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")  # 2**20 clock cycles


def _fail(message: str, status: int = 1) -> NoReturn:
    print(f"rhograph: {one_line(message)}", file=sys.stderr)
    sys.exit(status)
