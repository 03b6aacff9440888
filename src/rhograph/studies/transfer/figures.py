"""Error before and after a shift of density and size."""

from pathlib import Path

import seaborn as sns

from rhograph.reporting.frames import read_frame
from rhograph.reporting.style import Look, palette, panels, text

LABELS = {
    "none": "uncorrected",
    "degree": "corrected by degree",
    "learned": "by the learned density",
    "true": "by the true density",
}


def draw(out: Path, name: str, source: Path, look: Look) -> None:
    """Draw each correction's error, in a panel for each space and normalization."""
    errors = read_frame(source / "errors.csv")
    errors["test"] = errors["density"] + "\n" + errors["nodes"].astype(str)
    errors["correction"] = errors["correction"].map(LABELS)
    colors = {LABELS[kind]: color for kind, color in palette(LABELS).items()}
    cases = errors.groupby(["space", "normalization"], sort=False)
    with panels(
        out, name, look, len(cases), columns=2, min_width=2.4, height=1.4, sharex=True, sharey=True
    ) as axes:
        for axis, ((space, normalization), own) in zip(axes, cases, strict=True):
            sns.barplot(
                own,
                x="test",
                y="error",
                hue="correction",
                palette=colors,
                saturation=1,
                errorbar="sd",
                err_kws={"linewidth": 0.8, "color": "0.35"},
                ax=axis,
            )
            title = f"{space}, {text(normalization, 'normalization')}"
            axis.set(title=title, xlabel="density and nodes of the test graphs", ylabel="RMS error")
