"""Working through a long array a part at a time."""

from collections.abc import Iterator


def slices(count: int, size: int) -> Iterator[slice]:
    """Slices of ``size`` items that cover ``count`` items in order."""
    for start in range(0, count, size):
        yield slice(start, start + size)
