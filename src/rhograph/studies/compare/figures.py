"""The models' scores, side by side."""

from pathlib import Path

from rhograph.reporting.frames import read_frame
from rhograph.reporting.means import draw_scores
from rhograph.reporting.style import Look
from rhograph.reporting.titles import heading


def scores(out: Path, name: str, source: Path, look: Look) -> None:
    """Draw the test score of each seed or split, with the mean and its interval."""
    samples = read_frame(source / "scores.csv")
    metrics = read_frame(source / "compare.csv").groupby("dataset")["metric"].first()
    labels = {str(dataset): f"test {heading(metric)}" for dataset, metric in metrics.items()}
    draw_scores(out, name, look, samples, "variant", "test", labels)
