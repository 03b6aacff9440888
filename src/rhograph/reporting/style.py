"""Draw a figure at the configured width, font and size. Users' own studies import this too."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator

from rhograph.reporting.colors import palette
from rhograph.reporting.fonts import drawable
from rhograph.reporting.look import DEFAULT_LOOK, Look, styled
from rhograph.reporting.sheet import Sheet, save
from rhograph.reporting.titles import title

__all__ = ["DEFAULT_LOOK", "Look", "angle_axis", "log_y_axis", "palette", "panels", "text"]


@contextmanager
def panels(
    out: Path,
    name: str,
    look: Look,
    count: int = 1,
    *,
    columns: int = 3,
    min_width: float = 1.5,
    height: float | Sequence[float] = 1.8,
    sharex: bool = False,
    sharey: bool = False,
    legend: bool = True,
) -> Iterator[list[Axes]]:
    """Give axes to draw on, then write the figure as ``out/NAME.FORMAT``.

    Parameters
    ----------
    out, name, look
        As the drawing function received them.
    count : int
        The number of panels.
    columns : int
        The most panels in a row. A narrow figure has fewer.
    min_width : float
        The inches that a panel needs with 8-point type.
    height : float or sequence of float
        A panel's inches with 8-point type. Several heights keep as many panels in a stack.
    sharex, sharey : bool
        Whether the panels have one scale, labelled at the figure's edge only.
    legend : bool
        Whether all that has a ``label`` goes into one legend below the panels.

    Yields
    ------
    list of matplotlib.axes.Axes
        The panels in reading order; a stack is read from its top.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     with panels(Path(folder), "loss", DEFAULT_LOOK) as (axis,):
    ...         _ = axis.plot([3, 2, 1], label=text("gcn", "model"))
    ...     sorted(file.name for file in Path(folder).iterdir())
    ['loss.pdf', 'loss.png']
    """
    heights = list(height) if isinstance(height, Sequence) else [height]
    with styled(look):
        sheet = Sheet(look["width"], count, columns, min_width, heights)
        sheet.share(x=sharex, y=sharey)
        yield sheet.axes
        sheet.finish(legend)
        for suffix in look["formats"]:
            save(sheet.figure, out / f"{name}.{suffix}")


def text(name: object, column: str | None = None) -> str:
    """Turn a name into a label, in any script. Dollar signs do not start mathematics.

    Parameters
    ----------
    name : object
        A value from a table.
    column : str, optional
        Its column. Our own ``model`` and ``dataset`` names get their usual spelling.

    Returns
    -------
    str
        The label for Matplotlib.

    Examples
    --------
    >>> text("cnet1", "model"), text("cnet1")
    ('CNet-1', 'cnet1')
    """
    return drawable(title(name, column)).replace("$", r"\$")


def angle_axis(axis: Axes) -> None:
    """Mark the x axis from −π to π."""
    axis.set_xticks([-3.1416, 0, 3.1416], ["−π", "0", "π"])
    axis.set_xlabel("angle")


def log_y_axis(axis: Axes) -> None:
    """Make the y axis logarithmic, and mark it with plain numbers such as 0.1, 0.2 and 0.5."""
    axis.set_yscale("log")
    axis.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axis.yaxis.set_major_formatter("{x:g}")
    axis.yaxis.set_minor_formatter("")
