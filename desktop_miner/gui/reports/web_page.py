"""A report as one HTML file that needs nothing else: no script, no font, no picture from elsewhere."""

import html
from collections.abc import Iterable, Sequence

from PySide6.QtCore import QSize

from desktop_miner.features.reports import tables
from desktop_miner.gui.charts.canvas import Figure
from desktop_miner.gui.plain import one_line
from desktop_miner.gui.reports import sheet
from desktop_miner.values.reports import Stats

_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
body {{ font: 15px/1.45 system-ui, sans-serif; color: #1a1f29; background: #fff; max-width: 62rem; margin: 2rem auto;
       padding: 0 1rem; }}
h1, td:first-child {{ overflow-wrap: anywhere; }}
h2 {{ font-size: 1.1rem; margin: 2rem 0 .6rem; }}
p, th {{ color: #5c6574; }}
.row {{ display: flex; flex-wrap: wrap; gap: 0 2.5rem; }}
section {{ flex: 1 1 24rem; break-inside: avoid; }}
table {{ width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }}
th, td {{ padding: .25rem 0; border-bottom: 1px solid #e0e3e9; text-align: left; }}
th + th, td + td {{ width: 7rem; text-align: right; white-space: nowrap; }}
</style>
</head>
<body>
<h1>{title}</h1>
<p>{byline}</p>
{body}
</body>
</html>
"""


def page(stats: Stats, parts: Sequence[str]) -> bytes:
    body = [
        f'<div class="row">{"".join(_chart(*chart, len(row)) for chart in row)}</div>'
        for row in sheet.charts(stats, parts)
    ]
    for part in parts:
        rows = (_row("td", tables.cells(part, row)) for row in stats.rows(part))
        body += [f"<h2>{tables.HEADINGS[part]}</h2>", "<table>", _row("th", tables.columns(part)), *rows, "</table>"]
    return _PAGE.format(title=_text(stats.title), byline=_text(sheet.byline(stats)), body="\n".join(body)).encode()


def _chart(heading: str, figure: Figure, across: int) -> str:
    drawing = sheet.svg(figure, QSize(992 // across - 20 * (across - 1), 240)).decode()
    drawing = drawing[drawing.index("<svg") + len("<svg") :]
    return f'<section><h2>{heading}</h2><svg role="img" aria-label="{heading}"{drawing}</section>'


def _row(tag: str, cells: Iterable[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{_text(cell)}</{tag}>" for cell in cells) + "</tr>"


def _text(text: str) -> str:
    return html.escape(one_line(text))
