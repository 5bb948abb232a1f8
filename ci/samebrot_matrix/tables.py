"""The report's tables as plain words, which the terminal, Markdown and HTML forms share."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from . import pictures
from .verdict import CellVerdict, Run, Verdict

BACKEND_NAMES = {"cpu": "CPU", "cuda": "GPU"}


@dataclass(frozen=True)
class Table:
    title: str
    heads: list[str]
    rows: list[list[str]]


def milliseconds(seconds: float | None) -> str:
    return "" if seconds is None else f"{1000 * seconds:,.{2 if seconds < 0.1 else 0}f} ms"


def headline(verdict: Verdict) -> str:
    if problems := verdict.problems:
        return f"FAILED: {len(problems)} problem{'s' * (len(problems) > 1)}"
    ran = [each for each in verdict.cells if each.runs]
    if not ran:
        return "No cell drew the golden scenes"
    on_gpu = sum(each.reach == "ran on a GPU" for each in ran)
    return (
        f"The same pixels in {len(verdict.goldens)} scenes from {len(ran)} of "
        f"{len(verdict.cells)} cells, {on_gpu} of them on a GPU"
    )


def _run_on(cell: CellVerdict, backend: str) -> Run:
    return next((run for run in cell.runs if run.backend == backend), Run(backend))


def _matches(run: Run) -> str:
    same = sum(not picture.problem for picture in run.scenes.values())
    return f"{same}/{len(run.scenes)}" if run.scenes else "-"


def _kernel_time(run: Run) -> str:
    times = [picture.kernel_seconds for picture in run.scenes.values() if picture.kernel_seconds]
    return milliseconds(sum(times)) if times else "-"


def _tally(tests: Mapping[str, str]) -> str:
    counts = Counter(tests.values())
    outcomes = ("failed", "passed", "skipped")
    return ", ".join(f"{counts[word]} {word}" for word in outcomes if counts[word]) or "-"


def _cell_row(each: CellVerdict) -> list[str]:
    cpu, gpu, seconds = _run_on(each, "cpu"), _run_on(each, "cuda"), each.record.build_seconds
    # A test that was skipped where it was built counts by its result on the GPU.
    tests = _tally(each.record.tests | gpu.tests)
    build = "-" if seconds is None else f"{seconds:.0f} s"
    scenes = [_matches(cpu), _matches(gpu)]
    return [each.cell.name, each.result, *scenes, tests, build, _kernel_time(gpu), each.reach]


def cells_table(verdict: Verdict) -> Table:
    heads = ["cell", "result", "CPU", "GPU", "tests", "build", "GPU kernels", "how far"]
    return Table("Cells", heads, [_cell_row(each) for each in verdict.cells])


def builds_table(verdict: Verdict) -> Table:
    rows = []
    for each in verdict.cells + verdict.controls:
        devices = "; ".join(run.device for run in each.runs if run.device)
        record = each.record
        commit = record.commit if record.programs else ""
        rows.append([each.cell.name, each.cell.about, record.compilers, devices, commit])
    return Table("Builds", ["cell", "what it is", "compilers", "ran on", "commit"], rows)


def scenes_table(verdict: Verdict) -> Table:
    runs = [run for each in verdict.cells for run in each.runs]
    rows = []
    for name, golden in verdict.goldens.items():
        same = sum(not run.scenes[name].problem for run in runs)
        size = f"{golden.width}x{golden.height}"
        rows.append([name, size, pictures.digest(golden), f"{same}/{len(runs)}"])
    return Table("Scenes", ["scene", "size", "golden digest", "runs that match"], rows)


def control_tables(verdict: Verdict) -> list[Table]:
    cells = [[each.cell.name, each.reach] for each in verdict.controls]
    pairs = [
        [
            f"{each.a} against {each.b}",
            f"{each.pixels:,} of {each.total:,} ({each.pixels / each.total:.1%})",
            f"{each.portable_pixels:,}",
        ]
        for each in verdict.divergences
    ]
    heads = ["control kernel", "with default flags", "with samebrot::portable"]
    tables = [
        Table("Control cells", ["cell", "how far"], cells),
        Table("Control: pixels that differ", heads, pairs),
    ]
    return [table for table in tables if table.rows]
