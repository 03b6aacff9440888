"""Tables mark the best, keep names, and compile at a legible size."""

import re
import shutil
import subprocess

import pandas as pd
import pytest

from rhograph.errors import InputError
from rhograph.reporting.tables import plain

SCORES = """dataset,method,a,b
nan,x,0.1,0.4
nan,y,0.30001,0.2
nan,z,0.3,
nan,oracle,0.9,0.0
mixed,x,-0.5,0.7
"""
ARTICLE = r"""\documentclass[twocolumn]{article}
\usepackage{booktabs,adjustbox}
\begin{document}
\input{out/t}\input{out/long}
\setbox0\hbox{\footnotesize\setlength{\tabcolsep}{4pt}\input{out/t.tabular.tex}}
\typeout{WIDTH \the\wd0 OF \the\columnwidth}
Table~\ref{tab:t}.
\end{document}
"""


def table(folder, content=SCORES, name="t", **ranking):
    (folder / "out").mkdir(exist_ok=True)
    (folder / f"{name}.csv").write_text(content, "utf-8")
    plain(folder / "out", name, "R&D, 100% ± ρ.", folder, **ranking)
    return (folder / f"out/{name}.tex").read_text("utf-8")


@pytest.mark.parametrize(
    ("ranking", "bold"),
    [
        ({}, []),
        ({"highest": "a"}, ["0.900"]),
        ({"highest": "a", "within": "dataset", "unranked": "oracle"}, ["0.300"] * 2 + ["$-$0.500"]),
        ({"highest": "a", "lowest": "b"}, ["0.900", "0.00"]),
        ({"highest": ["a", "b"], "across": True}, ["0.400", "0.300", "0.300", "0.900", "0.700"]),
    ],
)
def test_the_best_is_bold(tmp_path, ranking, bold):
    assert re.findall(r"\\textbf\{(.*?)\}", table(tmp_path, **ranking)) == bold


def test_an_unknown_column_is_refused(tmp_path):
    with pytest.raises(InputError, match="no column 'c'"):
        table(tmp_path, highest="c")


def test_names_stand_as_they_are_in_every_file(tmp_path):
    table(tmp_path, name="lr.v2")
    files = sorted((tmp_path / "out").iterdir())
    assert [file.name[6:] for file in files] == ["csv", "html", "md", "tabular.tex", "tex"]
    for file in files:
        assert {"nan", "mixed"} <= set(re.findall(r"\w+", file.read_text("utf-8")))


def test_the_web_page_keeps_text_as_text(tmp_path):
    table(tmp_path, "<i>,a\n<script>,1.0\nx,2.0\n", highest="a")
    page = (tmp_path / "out/t.html").read_text("utf-8")
    assert re.findall("<t[hd]>(.*?)</t[hd]>", page) == [
        *("&lt;i&gt;", "a"),
        *("&lt;script&gt;", "1.00"),
        *("x", "<b>2.00</b>"),
    ]
    assert "<p>R&amp;D, 100% ± ρ." in page


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_tables_compile_and_fit_a_two_column_article(tmp_path):
    assert r"\begin{table}" in table(tmp_path, highest="a")
    rows = pd.DataFrame({f"column_{index}": range(120) for index in range(9)})
    assert table(tmp_path, rows.to_csv(index=False), "long").count(r"\begin{table*}") == 3
    (tmp_path / "paper.tex").write_text(ARTICLE)
    command = ["pdflatex", "-halt-on-error", "paper"]
    for _ in range(2):
        log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert not re.search("Overfull|too large|undefined", log.stdout)
    width, column = re.search(r"WIDTH (\S+)pt\s*OF (\S+)pt", log.stdout).groups()
    assert float(width) < float(column)
