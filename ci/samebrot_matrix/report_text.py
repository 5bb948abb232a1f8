"""The report for a terminal, as Markdown, and as JSON."""

import json
import re
from dataclasses import asdict
from typing import Any

from . import pictures, tables
from .verdict import CellVerdict, Comparison, Verdict


def _printable(text: str) -> str:
    """A program's last words may hold escape codes."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _aligned(table: tables.Table) -> str:
    rows = [table.heads, *table.rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "\n".join(map(_printable, lines))


def _quoted(comparison: Comparison) -> str:
    """Crosscheck's own words, indented, which in Markdown makes them a block of code."""
    return "\n".join(f"    {_printable(line)}" for line in comparison.report.splitlines())


def as_terminal(verdict: Verdict) -> str:
    shown = [tables.costs_table(verdict, 5, 40), tables.scenes_table(verdict)]
    shown += tables.detail_tables(verdict)
    parts = [f"{c.title}:\n{_quoted(c)}" for c in verdict.comparisons if c.is_worth_quoting]
    parts += [_aligned(table) for table in [*shown, tables.cells_table(verdict)] if table.rows]
    parts.append("\n".join(map(_printable, [*verdict.problems, tables.headline(verdict)])))
    return "\n\n".join(parts)


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", _printable(text))


def _markdown_table(table: tables.Table) -> str:
    rows = [table.heads, ["---"] * len(table.heads), *table.rows]
    lines = (f"| {' | '.join(map(_escaped, row))} |" for row in rows)
    return f"### {table.title}\n\n" + "\n".join(lines)


def as_markdown(verdict: Verdict) -> str:
    parts = [f"## {tables.headline(verdict)}"]
    if verdict.project:
        parts.append(_escaped(verdict.project))
    if verdict.problems:
        parts.append("\n".join(f"- {_escaped(line)}" for line in verdict.problems))
    shown = [tables.cells_table(verdict), tables.scenes_table(verdict)]
    shown += [*tables.detail_tables(verdict), tables.costs_table(verdict, 50, 100)]
    shown.append(tables.builds_table(verdict))
    parts += [_markdown_table(table) for table in shown if table.rows]
    quoted = (each for each in verdict.comparisons if each.is_worth_quoting)
    parts += [f"### {_escaped(each.title)}\n\n{_quoted(each)}" for each in quoted]
    return "\n\n".join(parts) + "\n"


def _cell_object(each: CellVerdict) -> dict[str, Any]:
    summary = {"name": each.cell.name, "result": each.result, "reach": each.reach}
    return {**summary, **asdict(each), "notes": []}  # A released key, which readers may look for.


def as_json(verdict: Verdict) -> str:
    report = {
        "passed": not verdict.problems,
        "problems": verdict.problems,
        "goldens": {name: pictures.digest(image) for name, image in verdict.goldens.items()},
        "cells": [_cell_object(each) for each in verdict.cells],
        "controls": [_cell_object(each) for each in verdict.controls],
        "divergences": [asdict(each) for each in verdict.divergences],
        "project": verdict.project or None,
        "comparisons": [asdict(each) for each in verdict.comparisons],
        "costs": [asdict(each) | {"gap": each.gap} for each in verdict.costs],
    }
    return json.dumps(report, indent=1) + "\n"
