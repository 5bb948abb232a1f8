"""The report as one HTML page, with its pictures and style inside it."""

from html import escape
from pathlib import Path

from . import pictures, tables
from .verdict import Picture, Verdict

THUMBNAIL_SIDE = 160
DIGITS = 8


def _table(table: tables.Table) -> str:
    def entry(text: str) -> str:
        mood = {"same": ' class="same"', "FAILED": ' class="failed"'}.get(text, "")
        return f"<td{mood}>{escape(text)}</td>"

    heads = "".join(f"<th>{escape(head)}</th>" for head in table.heads)
    rows = "".join(f"<tr>{''.join(map(entry, row))}</tr>\n" for row in table.rows)
    return f"<h2>{escape(table.title)}</h2>\n<table><tr>{heads}</tr>\n{rows}</table>"


def _square(picture: Picture) -> str:
    digest = f"<code>{picture.digest[:DIGITS] or 'none'}</code>"
    if not picture.problem:
        time = tables.milliseconds(picture.kernel_seconds)
        return f'<td class="same" title="{picture.digest}">{digest}<small>{time}</small></td>'
    problem = escape(picture.problem)
    if picture.difference:
        problem = f'<a href="#{escape(picture.difference)}">{problem}</a>'
    return f'<td class="failed">{digest}<small>{problem}</small></td>'


def _grid(verdict: Verdict) -> str:
    """Scenes down, and each cell's back ends across."""
    cells = [each for each in verdict.cells if each.runs]
    runs = [run for each in cells for run in each.runs]
    names = "".join(f'<th colspan="{len(e.runs)}">{escape(e.cell.name)}</th>' for e in cells)
    backends = "".join(
        f'<th title="{escape(run.device)}">{tables.BACKEND_NAMES[run.backend]}</th>' for run in runs
    )
    rows = []
    for name, golden in verdict.goldens.items():
        digest = pictures.digest(golden)
        thumbnail = pictures.data_url(golden, THUMBNAIL_SIDE)
        rows.append(
            f'<tr><th><img src="{thumbnail}" alt=""></th>'
            f'<th title="{digest}">{escape(name)}<small><code>{digest[:DIGITS]}</code></small></th>'
            f"{''.join(_square(run.scenes[name]) for run in runs)}</tr>\n"
        )
    return (
        "<h2>Cells by scenes</h2>\n<p>Each square gives the start of the picture's digest and the "
        "time spent in kernels. Green is the golden picture, to the last bit.</p>\n"
        '<div class="scroll"><table class="grid">'
        f'<tr><th colspan="2" rowspan="2">golden</th>{names}</tr><tr>{backends}</tr>\n'
        f"{''.join(rows)}</table></div>"
    )


def _figures(verdict: Verdict, captions: dict[str, str]) -> str:
    figures = "".join(
        f'<figure id="{escape(name)}"><img src="{pictures.data_url(verdict.differences[name])}" '
        f'alt="The pixels that differ"><figcaption>{escape(caption)}</figcaption></figure>\n'
        for name, caption in captions.items()
        if name
    )
    return f'<div class="figures">{figures}</div>'


def as_html(verdict: Verdict) -> str:
    faults = {
        picture.difference: f"{each.cell.name}, {scene} on {run.backend}: {picture.problem}"
        for each in verdict.cells
        for run in each.runs
        for scene, picture in run.scenes.items()
    }
    divergences = {
        each.difference: f"{each.a} against {each.b}, default flags: {each.pixels:,} pixels differ"
        for each in verdict.divergences
    }
    remarks = "".join(f"<li>{escape(x)}</li>" for x in verdict.problems + tables.notes(verdict))
    style = Path(__file__).with_name("report.css").read_text(encoding="utf-8")
    mood = "failed" if verdict.problems else "same"
    parts = [
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>samebrot build matrix</title>\n<style>\n{style}</style></head><body>",
        "<h1>samebrot build matrix</h1>",
        f'<p class="headline {mood}">{escape(tables.headline(verdict))}</p><ul>{remarks}</ul>',
        _table(tables.cells_table(verdict)),
        _grid(verdict),
        _figures(verdict, faults),
        _table(tables.builds_table(verdict)),
        *map(_table, tables.control_tables(verdict)),
        _figures(verdict, divergences),
        "</body></html>\n",
    ]
    return "\n".join(parts)
