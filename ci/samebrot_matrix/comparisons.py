"""Judges the results folder of someone else's project: each cell's crosscheck against the first."""

import re
from collections.abc import Sequence
from pathlib import Path

from . import pictures
from .cells import Cell
from .results import Record, Step
from .verdict import CellVerdict, Comparison, Output, Run, Verdict

MOST_PICTURES = 20
"""For one cell, so that a film does not make the page too large to open."""
DEVICES = {"cuda": "a GPU", "emulator": "the emulator"}


def judge_project(
    title: str, cells: Sequence[Cell], results: Path, skips_fail: bool = False
) -> Verdict:
    verdict = Verdict({}, project=title)
    judged = {cell.name: CellVerdict(cell, Record.load(results / cell.name)) for cell in cells}
    verdict.cells = list(judged.values())
    for each in verdict.cells:
        if each.record.failure:
            each.problems.append(each.record.failure)
        if skips_fail and each.record.skipped:
            each.problems.append(each.reach)
        if each.record.against:
            _compare(verdict, judged[each.record.against], each, results / each.cell.name)
    return verdict


def _compare(verdict: Verdict, first: CellVerdict, other: CellVerdict, folder: Path) -> None:
    step = Step(folder, "crosscheck")
    said = step.output
    found = Comparison(first.cell.name, other.cell.name, step.status, str(said.get("report", "")))
    verdict.comparisons.append(found)
    if (said.get("same"), step.status) not in ((True, "0"), (False, "1")):
        reason = " ".join(found.report.split()) or step.problem or "crosscheck gave no verdict"
        other.problems.append(f"not compared with {found.a}: {reason}")
        return
    found.same, found.backend = said["same"], said["backend"]
    found.launches, found.first, found.set_aside = (
        said["launches"],
        said["first"],
        said["set_aside"],
    )
    other.runs = [Run(found.backend, DEVICES[found.backend])]
    first.runs = first.runs or other.runs
    first.word = "reference"
    if found.same:
        return
    other.word = "DIFFERENT"
    other.problems.append(f"differs from {found.a}{': ' * bool(found.place)}{found.place}")
    kept = folder / "kept"
    for file in said["files"]:
        found.outputs.append(Output(file["path"], file["same"]))
        if not file["same"]:
            _draw(verdict, found, kept / "A" / file["path"], kept / "B" / file["path"])
    found.outputs.append(Output("standard output", same=False))
    if not _draw(verdict, found, kept / "A.stdout", kept / "B.stdout"):
        found.outputs.pop()


def _draw(verdict: Verdict, found: Comparison, a: Path, b: Path) -> bool:
    """Gives the last output its difference picture, if the files are unlike images."""
    drawn = sum(bool(each.difference) for each in found.outputs)
    if drawn == MOST_PICTURES:
        return False
    try:
        difference = pictures.difference(pictures.load_output(a), pictures.load_output(b))
    except OSError:
        return False
    if not difference.pixels:
        return False
    output = found.outputs[-1]
    output.pixels, output.total = difference.pixels, difference.total
    stem = re.sub(r"[^\w-]", "_", Path(output.path).stem, flags=re.ASCII)[:100]
    output.difference = f"{found.b}-{drawn + 1}-{stem}.png"
    verdict.differences[output.difference] = difference.picture
    return True
