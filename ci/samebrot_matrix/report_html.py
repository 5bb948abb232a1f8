"""The report as one HTML page, with its pictures and style inside it."""

from pathlib import Path

import jinja2

from . import pictures, tables
from .verdict import Verdict


def as_html(verdict: Verdict) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    template = environment.get_template("report.html.jinja")
    return template.render(verdict=verdict, tables=tables, pictures=pictures)
