"""A table as a web page, which is the only form that Snakemake's report shows in place."""

from html import escape

from rhograph.reporting.latex import Row

PAGE = """\
<!doctype html>
<meta charset="utf-8">
<title>{name}</title>
<style>
body {{ font: 14px/1.4 sans-serif; margin: 1.5em; }}
table {{ border-collapse: collapse; border-block: 2px solid; }}
th {{ border-bottom: 1px solid; }}
th, td {{ padding: 0.2em 0.7em; text-align: left; }}
td {{ white-space: nowrap; }}
p {{ max-width: 50em; }}
</style>
<table>
{rows}
</table>
<p>{caption}</p>"""


def table_page(name: str, caption: str, head: list[str], rows: list[Row]) -> str:
    """Set a table above its caption. All text stays text."""
    headings = "".join(f"<th>{escape(heading)}</th>" for heading in head)
    lines = [f"<tr>{headings}</tr>"]
    for row in rows:
        cells = "".join(_cell(cell.text, cell.bold) for cell in row)
        lines.append(f"<tr>{cells}</tr>")
    return PAGE.format(name=escape(name), rows="\n".join(lines), caption=escape(caption))


def _cell(text: str, bold: bool) -> str:
    return f"<td><b>{escape(text)}</b></td>" if bold else f"<td>{escape(text)}</td>"
