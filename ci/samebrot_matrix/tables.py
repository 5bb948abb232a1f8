"""The report's tables as plain words, which the terminal, Markdown and HTML forms share."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from . import pictures
from .costs import RESOURCES, Cost
from .verdict import CellVerdict, Run, Verdict

BACKEND_NAMES = {"cpu": "CPU", "cuda": "GPU", "emulator": "emulated"}


@dataclass(frozen=True)
class Table:
    title: str
    heads: list[str]
    rows: list[list[str]]


def milliseconds(seconds: float | None) -> str:
    return "" if seconds is None else f"{1000 * seconds:,.{2 if seconds < 0.1 else 0}f} ms"


def _test_counts(verdict: Verdict) -> str:
    counts = Counter(each.result for each in verdict.comparisons if each.test)
    listed = ", ".join(f"{count} {result.lower()}" for result, count in counts.most_common())
    return f" (tests: {listed})" if counts else ""


def headline(verdict: Verdict) -> str:
    if differing := [c for c in verdict.comparisons if c.same is False and not c.hazards]:
        cells = ", ".join(dict.fromkeys(each.b for each in differing))
        return f"DIFFERENT: {cells} from {differing[0].a}{_test_counts(verdict)}"
    if kinds := sorted({each["hazard"] for c in verdict.comparisons for each in c.hazards}):
        return f"HAZARD: {', '.join(kinds)}{_test_counts(verdict)}"
    if problems := verdict.problems:
        return f"FAILED: {len(problems)} problem{'s' * (len(problems) > 1)}{_test_counts(verdict)}"
    ran = [each for each in verdict.cells if each.runs]
    if not ran:
        return "No cell drew the golden scenes"
    on_gpu = sum(each.reach == "ran on a GPU" for each in ran)
    emulated = sum(each.reach.startswith("emulated") for each in ran)
    what = "results" if verdict.project else f"pixels in {len(verdict.goldens)} scenes"
    return (
        f"The same {what} from {len(ran)} of {len(verdict.cells)} cells, "
        f"{on_gpu} of them on a GPU and {emulated} emulated{_test_counts(verdict)}"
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


def _build_time(each: CellVerdict) -> str:
    seconds = each.record.build_seconds
    return "-" if seconds is None else f"{seconds:.0f} s"


def _cell_row(each: CellVerdict) -> list[str]:
    gpu, build = _run_on(each, "cuda"), _build_time(each)
    # A test that was skipped where it was built counts by its result on the GPU.
    tests = _tally(each.record.tests | gpu.tests)
    scenes = [_matches(_run_on(each, backend)) for backend in BACKEND_NAMES]
    return [each.cell.name, each.result, *scenes, tests, build, _kernel_time(gpu), each.reach]


def _project_table(verdict: Verdict) -> Table:
    rows = []
    for each in verdict.cells:
        name, seconds = each.cell.name, each.record.compile_seconds
        compared = [c for c in verdict.comparisons if c.b == name and c.same is not None]
        launches = f"{sum(c.launches for c in compared):,}" if compared else "-"
        place = next((c.place for c in compared if c.place), "-")
        times = [_build_time(each), "-" if seconds is None else f"{seconds:.1f} s"]
        rows.append([name, each.result, launches, *times, each.reach, place])
    heads = ["cell", "result", "launches", "build", "compiling CUDA", "how far", "first difference"]
    return Table("Cells", heads, rows)


def suite_table(verdict: Verdict) -> Table:
    """What needs a look comes first."""
    tests = [each for each in verdict.comparisons if each.test]
    tests.sort(key=lambda each: each.result == "same" or each.is_idle)
    rows = [[c.test, c.b, c.result, f"{c.launches:,}", c.place or "-"] for c in tests]
    return Table("Tests", ["test", "cell", "result", "launches", "first difference"], rows)


def outputs_table(verdict: Verdict) -> Table:
    rows = [
        [each.b, output.path, f"{output.pixels:,} of {output.total:,}" if output.pixels else "-"]
        for each in verdict.comparisons
        for output in each.outputs
        if not output.same
    ]
    return Table("Outputs that differ", ["cell", "output", "pixels that differ"], rows)


def _cost_row(cost: Cost) -> list[str]:
    amounts = [getattr(cost, resource) for resource in RESOURCES]
    amounts += [cost.launches, cost.instructions]
    row = ["-" if amount is None else f"{amount:,}" for amount in amounts]
    return row if cost.seconds is None else [*row[:-1], f"{1000 * cost.seconds:,.3f} ms"]


def costs_table(verdict: Verdict, most_kernels: int | None = None, name_width: int = 0) -> Table:
    """A row for each kernel and cell."""
    built = [each.cell.name for each in verdict.cells if each.record.programs]
    rows = []
    for each in verdict.costs[:most_kernels]:
        is_long = 0 < name_width < len(each.kernel)
        name = each.kernel[: name_width - 3] + "..." if is_long else each.kernel
        start = [name, f"{each.gap:.2f}x" if each.gap else "-"]
        for cell in built:
            rows.append([*start, cell, *_cost_row(each.cells.get(cell, Cost()))])
            start = ["", ""]
    is_timed = any(cost.seconds for each in verdict.costs for cost in each.cells.values())
    heads = ["kernel", "gap", "cell", "registers", "spills", "stack", "shared", "launches"]
    architectures = sorted({each.architecture for each in verdict.costs} - {""})
    title = "Costs" + f" on {' or '.join(architectures)}" * bool(architectures)
    if most_kernels and len(verdict.costs) > most_kernels:
        title += f", of the first {most_kernels} of {len(verdict.costs):,} kernels"
    return Table(title, [*heads, "time" if is_timed else "instructions"], rows)


def cells_table(verdict: Verdict) -> Table:
    if verdict.project:
        return _project_table(verdict)
    heads = ["cell", "result", *BACKEND_NAMES.values(), "tests", "build", "GPU kernels", "how far"]
    return Table("Cells", heads, [_cell_row(each) for each in verdict.cells])


def builds_table(verdict: Verdict) -> Table:
    rows = []
    for each in verdict.cells + verdict.controls:
        devices = "; ".join(run.device for run in each.runs if run.device)
        record = each.record
        commit = record.commit if record.programs else ""
        rows.append([each.cell.name, each.cell.about, record.compilers, devices, commit])
    heads = ["cell", "what it is", "compilers", "ran on", "commit"]
    if verdict.project:
        return Table("Builds", heads[:-1], [row[:-1] for row in rows])
    return Table("Builds", heads, rows)


def scenes_table(verdict: Verdict) -> Table:
    runs = [run for each in verdict.cells for run in each.runs]
    rows = []
    for name, golden in verdict.goldens.items():
        same = sum(not run.scenes[name].problem for run in runs)
        size = f"{golden.width}x{golden.height}"
        rows.append([name, size, pictures.digest(golden), f"{same}/{len(runs)}"])
    return Table("Scenes", ["scene", "size", "golden digest", "runs that match"], rows)


def detail_tables(verdict: Verdict) -> list[Table]:
    """Those that only some reports have."""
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
        suite_table(verdict),
        outputs_table(verdict),
    ]
    return [table for table in tables if table.rows]
