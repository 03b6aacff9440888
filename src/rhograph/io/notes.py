"""Notes to the user, as the commands and the workflow print them."""

import sys
from pathlib import Path


def note(text: str) -> None:
    """Print one line on standard error."""
    print(f"note: {one_line(text)}", file=sys.stderr)


def keep_notes(folder: Path, remarks: list[str]) -> None:
    """Print a job's notes, and keep them in its folder for the runs that find it stored."""
    for remark in remarks:
        note(remark)
    (folder / "notes.txt").write_text("".join(f"{one_line(text)}\n" for text in remarks), "utf-8")


def one_line(text: str) -> str:
    """Text with its control characters spelled out, so that a file cannot steer the terminal."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
