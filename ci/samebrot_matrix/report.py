"""Writes the report in all its forms."""

import shutil
from pathlib import Path

from .report_html import as_html
from .report_text import as_json, as_markdown, as_terminal
from .verdict import Verdict


def write_report(verdict: Verdict, folder: Path) -> None:
    differences = folder / "differences"
    shutil.rmtree(differences, ignore_errors=True)
    differences.mkdir(parents=True)
    for name, picture in verdict.differences.items():
        picture.save(differences / name, optimize=True)
    for suffix, form in (("html", as_html), ("md", as_markdown), ("json", as_json)):
        (folder / f"report.{suffix}").write_text(form(verdict), encoding="utf-8")
    print(f"\n{as_terminal(verdict)}\nReport: {folder / 'report.html'} (also .md and .json)")
    if verdict.differences:
        print(f"Difference pictures: {differences}")
