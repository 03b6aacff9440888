"""The tuned models' accuracies, side by side."""

from pathlib import Path

from rhograph.reporting.frames import read_frame
from rhograph.reporting.means import draw_scores
from rhograph.reporting.style import Look


def tuned(out: Path, name: str, source: Path, look: Look) -> None:
    """Draw each seed's test accuracy, with the mean and its interval."""
    runs = read_frame(source / "runs.csv")
    labels = dict.fromkeys(runs["dataset"], "test accuracy")
    draw_scores(out, name, look, runs, "model", "accuracy", labels)
