"""How tight the stability bounds are, and where they are largest."""

from pathlib import Path

import seaborn as sns
from scipy import sparse

from rhograph.reporting.frames import read_frame
from rhograph.reporting.network import draw_graph
from rhograph.reporting.style import Look, palette, panels, text

RINGED = 10  # nodes with the largest bounds


def ratios(out: Path, name: str, source: Path, look: Look) -> None:
    """Draw the distribution of each bound over the actual change."""
    cases = read_frame(source / "ratios.csv")
    colors = palette(cases["bound"])
    kinds = cases.groupby("perturbation", sort=False)
    with panels(out, name, look, len(kinds), height=1.5, sharex=True, sharey=True) as axes:
        for axis, (kind, own) in zip(axes, kinds, strict=True):
            for bound, color in colors.items():
                values = own.loc[own["bound"] == bound, "ratio"]
                sns.ecdfplot(x=values, log_scale=True, color=color, label=bound, ax=axis)
            axis.set(title=f"{kind} perturbation", xlabel="bound / actual", ylabel="share of cases")
            axis.set_xlim(0.9, 100)


def critical(out: Path, name: str, source: Path, look: Look) -> None:
    """Draw each node's bound on a synthetic graph and on a real one."""
    with panels(out, name, look, 2, min_width=2.5, height=2.5) as axes:
        for axis, file in zip(axes, ("synthetic", "real"), strict=True):
            nodes = read_frame(source / f"{file}.csv")
            graph = sparse.load_npz(source / f"{file}.npz")
            places = nodes[["x", "y"]].to_numpy()
            dots = draw_graph(axis, graph, places, nodes["bound"].to_numpy(), "rocket_r")
            worst = nodes.nlargest(RINGED, "bound")
            rings = axis.scatter(worst["x"], worst["y"], s=45, c="none", edgecolors="C0", zorder=3)
            rings.set_label(f"the {RINGED} largest bounds")
            axis.set_title(text(nodes["dataset"].iloc[0], "dataset"))
            axis.figure.colorbar(dots, ax=axis, shrink=0.7, label="bound on the change")
