"""The clustering methods' scores, side by side."""

from pathlib import Path

from rhograph.reporting.frames import read_frame
from rhograph.reporting.means import draw_means
from rhograph.reporting.style import Look, panels, text

LABELS = {
    "calinski-harabasz": "by Calinski-Harabasz",
    "modularity": "by modularity",
    "likelihood": "by likelihood (default)",
    "oracle": "by the true classes",
}


def clustering(out: Path, name: str, source: Path, look: Look) -> None:
    """Draw each method's NMI, with a line at scikit-learn's."""
    scores = read_frame(source / "scores.csv")
    methods = list(scores["method"].unique())
    labels = [LABELS.get(method, method) for method in methods]
    datasets = scores.groupby("dataset", sort=False)
    with panels(out, name, look, len(datasets), height=1.5, sharey=True) as axes:
        for axis, (dataset, own) in zip(axes, datasets, strict=True):
            draw_means(axis, own, "method", "nmi", methods)
            axis.set_yticks(range(len(methods)), labels)
            reference = own.loc[own["method"] == "scikit-learn", "nmi"].mean()
            axis.axvline(reference, color="0.8", linewidth=0.6, zorder=0)
            axis.set(title=text(dataset, "dataset"), xlabel="NMI")
            axis.locator_params("x", nbins=2)
