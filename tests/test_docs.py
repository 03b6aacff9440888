"""The manual's examples run, and its links lead somewhere."""

import os
import re
import runpy
import subprocess

import pytest
from project import BIN, REPOSITORY

from rhograph.pipeline.config import load_config

PAGES = [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]
BLOCKS = [
    pytest.param(language, code, id=f"{page.stem}-{language}")
    for page in PAGES
    for language, code in re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    # CI itself runs the make and snakemake ones, and tests/examples a user's rules and section.
    if language in ("python", "yaml") or code.startswith("rhograph")
]


@pytest.mark.parametrize(("language", "code"), BLOCKS)
def test_an_example(language, code, tmp_path):
    (tmp_path / "example").write_text(code, "utf-8")
    if language == "yaml":
        assert load_config([tmp_path / "example"]) != load_config([])
        return
    line = {"sh": ["sh", "-e"], "python": [BIN / "python"]}[language]
    env = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}"}
    done = subprocess.run([*line, "example"], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / (file or page.name)
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


SCORES = """\
| graph  | name   | ours      | theirs |
|:-------|:-------|:----------|:-------|
| kNN    | a\\|b   | **0.010** | 0.30   |
| kNN    | mean   | **0.020** | 0.40   |
| radius | mean   | 0.50      | 0.60   |

A caption.
"""


def refreshed(folder, block):
    (folder / "tables").mkdir()
    (folder / "tables/scores.md").write_text(SCORES, "utf-8")
    page = folder / "page.md"
    page.write_text(f"{block}\nold\n<!-- end -->\n", "utf-8")
    runpy.run_path(REPOSITORY / "docs/update.py")["refresh"](page, ["table"], folder)
    return page.read_text("utf-8").removeprefix(f"{block}\n").removesuffix("<!-- end -->\n")


def test_a_block_gets_the_whole_table(tmp_path):
    assert refreshed(tmp_path, "<!-- table scores -->") == SCORES


def test_a_block_picks_rows_and_columns(tmp_path):
    text = refreshed(tmp_path, "<!-- table scores\ncolumns: ours = error | name\ngraph: kNN\n-->")
    head, _, *rows = text.replace(" ", "").splitlines()
    assert head == "|error|name|"
    assert rows == [r"|0.010|a\|b|", "|0.020|mean|"]


@pytest.mark.parametrize("pick", ["columns: wrong", "graph: wrong", "wrong: kNN"])
def test_a_pick_that_the_table_lacks_is_named(pick, tmp_path):
    with pytest.raises(SystemExit, match="has no 'wrong'"):
        refreshed(tmp_path, f"<!-- table scores\n{pick}\n-->")


def test_a_block_without_its_table_stays(tmp_path, capsys):
    assert refreshed(tmp_path, "<!-- table absent -->") == "old\n"
    assert "absent.md is not there" in capsys.readouterr().out
