"""Judges the results folder of someone else's project: each cell's crosscheck against the first."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from . import costs, pictures
from .cells import Cell
from .results import SKIP_LINE, Record, Step, folder_of_test, read_text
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
    measured: dict[str, list[Any]] = {}
    for each in verdict.cells:
        if each.record.against:
            _judge_cell(verdict, judged[each.record.against], each, results, measured)
    usages = {each.cell.name: each.record.kernels for each in verdict.cells}
    verdict.costs = costs.tabulate(usages, measured)
    return verdict


def _judge_cell(
    verdict: Verdict,
    first: CellVerdict,
    other: CellVerdict,
    results: Path,
    measured: dict[str, list[Any]],
) -> None:
    a, b, record = first.cell.name, other.cell.name, other.record
    steps = {"": Step(results / b, "crosscheck")}
    if record.compared_tests or record.unmatched_tests:
        steps = {
            test: Step(folder_of_test(results / b, number), "crosscheck")
            for number, test in enumerate(record.compared_tests, 1)
        }
    other.problems += [f"only it or {a} has the test {test}" for test in record.unmatched_tests]
    for test, step in steps.items():
        _compare(verdict, first, other, step, test)
    # The first cell is measured anew beside each of the others.
    for side, name in (("a", a), ("b", b)):
        each_step = (step.output.get("costs", {}).get(side, []) for step in steps.values())
        measured.setdefault(name, [cost for listed in each_step for cost in listed])
    if not other.runs and not other.problems:
        other.problems.append("no test ran a kernel, so nothing was compared")


def _result_of_test(step: Step, same: bool | None) -> str:
    said = step.output
    outputs = (read_text(step.folder / "kept" / f"{side}.stdout") for side in "AB")
    skips = sum(SKIP_LINE in output.splitlines() for output in outputs)
    if same is False:
        return "HAZARD" if said.get("hazards") else "DIFFERENT"
    if said and said["exit_status"] != {"a": 0, "b": 0}:
        return "FAILED"
    if skips:
        return "skipped" if skips == 2 else "no verdict"
    if same:
        return "same"
    if said and not said["launches"] and not any(said["kernel_files"].values()):
        return "no kernel"
    return "not emulated" if step.status == "3" else "no verdict"


def _compare(
    verdict: Verdict, first: CellVerdict, other: CellVerdict, step: Step, test: str
) -> None:
    said = step.output
    report = re.sub(r"(?m)^  cost in [AB]: .*\n", "", str(said.get("report", "")))
    found = Comparison(first.cell.name, other.cell.name, step.status, report, test=test)
    verdict.comparisons.append(found)
    same = {(True, "0"): True, (False, "1"): False}.get((said.get("same", ""), step.status))
    if same and (doubt := read_text(step.file("doubt"))):
        same, found.status, found.report = None, "2", f"no verdict: {doubt}"
    found.result = _result_of_test(step, same) if test else ""
    about = f"{test}: " * bool(test)
    if found.is_idle:
        return
    if found.result == "FAILED":
        failed = [
            name
            for name, side in ((found.a, "a"), (found.b, "b"))
            if said["exit_status"][side] != 0
        ]
        other.problems.append(f"{about}fails in {' and in '.join(failed)}")
    if same is None:
        reason = " ".join(found.report.split()) or step.problem or "crosscheck gave no verdict"
        other.problems.append(f"{about}not compared with {found.a}: {reason}")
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
    found.hazards = said.get("hazards", [])
    if found.hazards:
        other.word = other.word or "HAZARD"
        other.problems += [f"{about}{each['lines'][0]}" for each in found.hazards]
        return
    other.word = "DIFFERENT"
    other.problems.append(f"{about}differs from {found.a}{': ' * bool(found.place)}{found.place}")
    kept = step.folder / "kept"
    for file in said["files"]:
        found.outputs.append(Output(file["path"], file["same"]))
        if not file["same"]:
            # A test writes into its own cell's build folder, which is kept by its whole path.
            in_a = file["path"].lstrip("/")
            in_b = f"/builds/{found.b}".join(in_a.rsplit(f"/builds/{found.a}", 1))
            _draw(verdict, found, kept / "A" / in_a, kept / "B" / in_b)
    found.outputs.append(Output("standard output", same=False))
    if not _draw(verdict, found, kept / "A.stdout", kept / "B.stdout"):
        found.outputs.pop()


def _draw(verdict: Verdict, found: Comparison, a: Path, b: Path) -> bool:
    """Gives the last output its difference picture, if the files are unlike images."""
    of_cell = (each for each in verdict.comparisons if each.b == found.b)
    drawn = sum(bool(output.difference) for each in of_cell for output in each.outputs)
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
