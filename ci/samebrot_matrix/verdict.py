"""Judges the results folder: each cell's pictures against the goldens, at tolerance zero."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path
from typing import Any

from PIL import Image

from . import pictures
from .cells import Cell, golden_scenes
from .costs import KernelCosts
from .results import BACKENDS, CONTROL_PROGRAMS, Record, Step, read_text, renderer_backend


@dataclass
class Picture:
    digest: str = ""
    kernel_seconds: float | None = None
    problem: str = ""
    difference: str = ""
    """The name of its difference picture."""


@dataclass
class Run:
    backend: str
    device: str = ""
    scenes: dict[str, Picture] = field(default_factory=dict)
    tests: dict[str, str] = field(default_factory=dict)
    """For each test that a bundle ran: passed or failed."""


@dataclass
class CellVerdict:
    cell: Cell
    record: Record
    runs: list[Run] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    word: str = ""
    """Its result, where that is neither "same" nor "FAILED"."""

    @property
    def reach(self) -> str:
        """How far the cell got."""
        if self.record.skipped:
            return f"skipped: {self.record.skipped}"
        if not self.record.programs:
            return "not built"
        if not self.runs:
            return "only built"
        reached = {run.backend for run in self.runs if run.device}
        if "cuda" in reached:
            return "ran on a GPU"
        under = f", under {self.record.emulator}" if self.record.emulator else ""
        if "emulator" in reached:
            return f"emulated{under}"
        return f"ran on the CPU only{under}"

    @property
    def result(self) -> str:
        if self.word:
            return self.word
        if self.problems:
            return "FAILED"
        return "same" if self.runs else "-"


@dataclass
class Divergence:
    """Two drawings of the control kernel, each named by its compiler and processor."""

    a: str
    b: str
    pixels: int
    total: int
    difference: str
    """The name of the difference picture."""
    portable_pixels: int
    """How many differ once both are built with samebrot::portable."""


@dataclass
class Output:
    """A file that the command of someone else's project wrote."""

    path: str
    same: bool
    pixels: int | None = None
    """How many differ, if it is an image."""
    total: int | None = None
    difference: str = ""
    """The name of the difference picture."""


@dataclass
class Comparison:
    """What `samebrot crosscheck` said of two cells, under its own keys."""

    a: str
    b: str
    status: str
    report: str
    same: bool | None = None
    backend: str = ""
    launches: int = 0
    first: dict[str, Any] | None = None
    set_aside: list[Any] = field(default_factory=list)
    hazards: list[dict[str, Any]] = field(default_factory=list)
    outputs: list[Output] = field(default_factory=list)
    test: str = ""
    result: str = ""
    """A test's: same, DIFFERENT, HAZARD, FAILED, skipped, no kernel, no verdict, not emulated."""

    @property
    def title(self) -> str:
        return f"{self.test}{': ' * bool(self.test)}{self.a} (A) against {self.b} (B)"

    @property
    def is_idle(self) -> bool:
        return self.result in ("no kernel", "skipped")

    @property
    def is_worth_quoting(self) -> bool:
        """A suite's tests that are in order would drown the others."""
        return bool(self.report) and self.result != "same" and not self.is_idle

    @property
    def place(self) -> str:
        """Such as "kernel, launch 14, step(Body*, int), nbody.cu:41"."""
        first = self.first or {}
        parts = [first.get("cause"), None, first.get("kernel"), first.get("file")]
        if first.get("launch") is not None:
            parts[1] = f"launch {first['launch']}"
        if first.get("file") and first.get("line"):
            parts[3] = f"{first['file']}:{first['line']}"
        return ", ".join(filter(None, parts))


@dataclass
class Verdict:
    goldens: dict[str, Image.Image]
    cells: list[CellVerdict] = field(default_factory=list)
    controls: list[CellVerdict] = field(default_factory=list)
    divergences: list[Divergence] = field(default_factory=list)
    differences: dict[str, Image.Image] = field(default_factory=dict)
    project: str = ""
    """What was built and run, if not samebrot. It has comparisons in place of goldens."""
    comparisons: list[Comparison] = field(default_factory=list)
    costs: list[KernelCosts] = field(default_factory=list)

    @property
    def problems(self) -> list[str]:
        everyone = self.cells + self.controls
        found = [f"{each.cell.name}: {text}" for each in everyone for text in each.problems]
        found += [
            f"{each.a} and {each.b}: {each.portable_pixels:,} pixels differ with the kit's flags"
            for each in self.divergences
            if each.portable_pixels
        ]
        if not any(each.record.programs for each in everyone):
            found.append("no cell was built")
        elif self.project and not self.comparisons:
            found.append("fewer than two cells could be run, so nothing was compared")
        if not self.goldens and not self.project:
            found.append("there are no golden scenes")
        return found

    @property
    def exit_status(self) -> int:
        """Crosscheck's own for bad usage or a failed machine, unless a difference was found."""
        statuses = {each.status for each in self.comparisons if not each.is_idle}
        has_failed = any(each.result == "FAILED" for each in self.comparisons)
        if "1" not in statuses and not has_failed and (troubles := statuses & {"2", "3"}):
            return int(max(troubles))
        return 1 if self.problems else 0


class Judge:
    def __init__(self, results: Path, golden: Path, sources: str) -> None:
        self.results = results
        self.sources = sources
        names = (scene.stem for scene in golden_scenes(golden))
        self.verdict = Verdict(
            {name: pictures.load(golden / "expected" / f"{name}.png") for name in names}
        )
        self.drawings: dict[str, list[Image.Image]] = {}

    def judge(self, cells: Sequence[Cell], skips_fail: bool = False) -> Verdict:
        for cell in cells:
            judged = self._cell(cell)
            if skips_fail and judged.record.skipped:
                judged.problems.append(judged.reach)
            (self.verdict.controls if cell.control else self.verdict.cells).append(judged)
        self._compare_controls()
        return self.verdict

    def _cell(self, cell: Cell) -> CellVerdict:
        record = Record.load(self.results / cell.name)
        judged = CellVerdict(cell, record, problems=[record.failure] if record.failure else [])
        judged.problems += [f"test {k} failed" for k, v in record.tests.items() if v == "failed"]
        if record.programs and record.sources != self.sources:
            judged.problems.append(
                f"built from other sources than these, at {record.commit}: "
                f"ci/matrix run {cell.name}"
            )
        for backend in BACKENDS:
            folder = self.results / cell.name / backend
            if not (record.programs and folder.exists()):
                continue
            if read_text(folder / "fingerprint") != record.programs:
                judged.problems.append(f"its {backend} results are from another build")
                continue
            judged.runs.append(Run(backend))
            (self._control_run if cell.control else self._run)(judged, folder)
            if backend == "cuda" and "emulated" in judged.runs[-1].device:
                judged.problems.append("its GPU was the emulator")
                judged.runs.pop()
        return judged

    def _run(self, judged: CellVerdict, folder: Path) -> None:
        run = judged.runs[-1]
        for scene in self.verdict.goldens:
            step = Step(folder, f"scene-{scene}")
            picture = run.scenes[scene] = self._picture(step, scene)
            run.device = run.device or str(step.output.get("device", ""))
            if picture.problem:
                judged.problems.append(f"{scene} on {run.backend}: {picture.problem}")
        for status in sorted(folder.glob("test-*.status")):
            name, problem = status.stem.removeprefix("test-"), Step(folder, status.stem).problem
            run.tests[name] = "failed" if problem else "passed"
            if problem:
                judged.problems.append(f"test {name} on {run.backend}: {problem}")

    def _picture(self, step: Step, scene: str) -> Picture:
        if step.problem:
            return Picture(problem=step.problem)
        try:
            image = pictures.load(step.file("png"))
        except OSError:
            return Picture(problem="its PNG is missing or damaged")
        said, backend = step.output, step.folder.name
        picture = Picture(pictures.digest(image))
        picture.kernel_seconds = said.get("seconds", {}).get("kernel") or None
        golden = self.verdict.goldens[scene]
        if image.size != golden.size or picture.digest != pictures.digest(golden):
            found = pictures.difference(golden, image)
            picture.problem = f"{found.pixels:,} of {found.total:,} pixels differ"
            picture.difference = f"{step.folder.parent.name}-{backend}-{scene}.png"
            self.verdict.differences[picture.difference] = found.picture
        elif said.get("digest") != picture.digest:
            picture.problem = f"the program gave its digest as {said.get('digest')}"
        elif said.get("backend") != renderer_backend(backend):
            picture.problem = f"it was drawn by the {said.get('backend')} back end"
        return picture

    def _control_run(self, judged: CellVerdict, folder: Path) -> None:
        run, images = judged.runs[-1], []
        for step in (Step(folder, program) for program in CONTROL_PROGRAMS):
            try:
                if step.problem:
                    raise OSError(step.problem)
                images.append(pictures.load_counts(step.file("pgm")))
            except OSError as error:
                judged.problems.append(f"{step.name} on {run.backend}: {error}")
                return
            run.device = read_text(step.file("out"))
        self.drawings[f"{judged.cell.preset} on {run.backend}"] = images

    def _compare_controls(self) -> None:
        backdrop = None
        for a, b in combinations(sorted(self.drawings, key=lambda n: n.endswith("cpu")), 2):
            # Across both compiler and processor, a difference would not show its cause.
            if not any(x == y for x, y in zip(a.split(" on "), b.split(" on "), strict=True)):
                continue
            (default_a, portable_a), (default_b, portable_b) = self.drawings[a], self.drawings[b]
            backdrop = backdrop or pictures.shade_counts(portable_a)
            found = pictures.difference(default_a, default_b, backdrop)
            name = f"control-{a}-against-{b}.png".replace(" ", "-") if found.pixels else ""
            if name:
                self.verdict.differences[name] = found.picture
            portable = pictures.difference(portable_a, portable_b).pixels
            self.verdict.divergences.append(
                Divergence(a, b, found.pixels, found.total, name, portable)
            )
