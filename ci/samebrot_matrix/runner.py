"""Takes one cell through its steps for samebrot itself: build, test and render."""

import enum
import os
import shutil
import subprocess
from pathlib import Path

from . import cmake_build
from .builder import CellBuilder, Command, StepFailed, run_step
from .cells import (
    GOLDEN,
    Cell,
    current_commit,
    fingerprint,
    golden_scenes,
    source_fingerprint,
)
from .results import CONTROL_PROGRAMS, Record, Step, read_text, renderer_backend

GPU_TEST_PROGRAMS = ("golden_tests", "math_gpu_tests")
"""The test programs that need nothing but the goldens, and so can travel in a bundle."""
STEP_SECONDS = 600


class Depth(enum.Enum):
    BUILD = "build the programs, and run nothing"
    RENDER = "build the programs and render the scenes, with no tests"
    TEST = "build everything, run the tests and render the scenes"


def main_programs(cell: Cell) -> list[Path]:
    """The programs that draw the cell's pictures."""
    if cell.control:
        folder = cell.build_folder / "tests" / "kit" / "control"
        return [cmake_build.find_program(folder, name) for name in CONTROL_PROGRAMS]
    return [cmake_build.find_program(cell.build_folder, "samebrot")]


def bundled_tests(cell: Cell) -> dict[str, list[str]]:
    if cell.control or not cell.bundled:
        return {}
    tests = cmake_build.gpu_tests(cell.build_folder, GPU_TEST_PROGRAMS)
    if cmake_build.cached(cell.build_folder, "CMAKE_BUILD_TYPE") == "Debug":
        tests.pop("golden.gpu_large", None)  # It takes seconds even when optimised.
    return tests


def programs(cell: Cell) -> list[Path]:
    tests = {Path(command[0]) for command in bundled_tests(cell).values()}
    return main_programs(cell) + sorted(tests)


def program_fingerprint(cell: Cell) -> str:
    return fingerprint(programs(cell) + golden_scenes() + sorted(GOLDEN.glob("expected/*")))


class CellRunner(CellBuilder):
    def __init__(self, cell: Cell, results: Path) -> None:
        record = Record(commit=current_commit(), sources=source_fingerprint())
        super().__init__(cell, results, record)

    @property
    def launcher(self) -> list[str]:
        """The words that go before one of the cell's programs to run it."""
        return cmake_build.emulator(self.cell.build_folder)

    def is_up_to_date(self) -> bool:
        """Whether the cell has passed every step on these very sources, and is still built."""
        last = Record.load(self.folder)
        return (
            last.complete
            and last.sources == self.record.sources
            and all(program.exists() for program in main_programs(self.cell))
            and last.programs == program_fingerprint(self.cell)
        )

    def run(self, depth: Depth) -> Record:
        # A GPU's results stay, since they still count if the programs come out the same.
        for backend in ("cpu", "emulator"):
            shutil.rmtree(self.folder / backend, ignore_errors=True)
        Record(failure="interrupted").save(self.folder)
        extras = ["preflight-tests", "mpi"] if self.cell.project_tests else []
        self.record.skipped = self.set_up(self.cell.setup_name, *extras)
        if not self.record.skipped:
            try:
                self._build(depth)
                self._note_programs()
                rendered = depth is not Depth.BUILD and self._render()
                if depth is Depth.TEST and not self.cell.control:
                    self._test()
                self.record.complete = rendered and depth is Depth.TEST
            except StepFailed as failure:
                print(f"{self.cell.name}: {failure}", flush=True)
                self.record.failure = str(failure)
        self.record.save(self.folder)
        return self.record

    def _build(self, depth: Depth) -> None:
        preset = self.cell.preset
        command = ["cmake", "--build", "--preset", preset]
        if self.cell.control:
            command += ["--target", "samebrot", *CONTROL_PROGRAMS]
        elif depth is not Depth.TEST:
            command += ["--target", "samebrot", *(GPU_TEST_PROGRAMS if self.cell.bundled else ())]
        # Afresh, since a toolchain file has its say only in an empty cache. The objects stay.
        options = ["--fresh", "-DCMAKE_COMPILE_WARNING_AS_ERROR=ON"]
        self.compile(self.cell.build_folder, ["cmake", "--preset", preset, *options], command)

    def _note_programs(self) -> None:
        self.record.programs = program_fingerprint(self.cell)
        gpu_results = self.folder / "cuda"
        if gpu_results.exists() and read_text(gpu_results / "fingerprint") != self.record.programs:
            print(f"{self.cell.name}: dropping the GPU results of an older build", flush=True)
            shutil.rmtree(gpu_results)

    def _test_command(self, junit: Path) -> Command:
        command = ["ctest", "--preset", self.cell.preset, "--no-tests=error", "--output-on-failure"]
        if labels := self.cell.labels_left_out:
            command += ["--label-exclude", f"^({'|'.join(labels)})$"]
        return [*command, "--output-junit", junit]

    def _test(self) -> None:
        junit = self.folder / "tests.xml"
        junit.unlink(missing_ok=True)
        try:
            self.require("test", self._test_command(junit))
        finally:
            self.record.tests = cmake_build.read_junit(junit) if junit.exists() else {}

    def _render(self) -> bool:
        """Draws on the CPU, and on a GPU or else emulated. Returns whether every program passed."""
        print(f"{self.cell.name}: render", flush=True)
        emulator = self.launcher
        steps = self._draw("cpu", emulator)
        gpu_required = self.cell.bundled and os.environ.get("SAMEBROT_REQUIRE_GPU") == "1"
        if gpu_required or self._sees_gpu():
            steps += self._draw("cuda", emulator)
        elif cmake_build.can_emulate(self.cell.build_folder):
            samebrot = cmake_build.find_program(self.cell.build_folder, "samebrot")
            steps += self._draw("emulator", [*emulator, samebrot, "emulate", "--"])
        return not any(step.problem for step in steps)

    def _sees_gpu(self) -> bool:
        if self.cell.control:
            probe: Command = [main_programs(self.cell)[0], "probe"]
            return subprocess.run(probe, capture_output=True, check=False).returncode == 0
        return bool(Step(self.folder / "cpu", "info").output.get("gpus"))

    def _draw(self, backend: str, prefix: Command) -> list[Step]:
        folder = self.folder / backend
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        (folder / "fingerprint").write_text(self.record.programs)
        commands = drawing_commands(self.cell, renderer_backend(backend))
        for name, command in commands.items():
            run_step(Step(folder, name), [*prefix, *command], STEP_SECONDS)
        return [Step(folder, name) for name in commands]


def drawing_commands(cell: Cell, backend: str) -> dict[str, list[str | Path]]:
    """The steps that draw a cell's pictures into the working folder, here or in a bundle."""
    if cell.control:
        return {file.stem: [file, backend, f"{file.stem}.pgm"] for file in main_programs(cell)}
    (samebrot,) = main_programs(cell)
    commands: dict[str, list[str | Path]] = {"info": [samebrot, "info", "--json"]}
    for scene in golden_scenes():
        name = f"scene-{scene.stem}"
        flags = ["-o", f"{name}.png", "--backend", backend, "--json"]
        commands[name] = [samebrot, "render", scene, *flags]
    return commands
