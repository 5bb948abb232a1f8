"""What a cell leaves in the results folder. Results from several machines merge by copying.

CELL/cell.json        how its build went: a Record
CELL/*.log            the output of each step of the build
CELL/cpu/, CELL/cuda/, CELL/emulator/
                      a run there, written by runner.py or by the bundle's run.sh:
    fingerprint       which programs ran
    STEP.out, .err    a step's output
    STEP.status       its exit status
    STEP.png, .pgm    its picture

A step is `info`, a scene's name after `scene-`, a test's name after `test-`, or a control program.
Someone else's project has one step, CELL/crosscheck, and the files that it wrote in CELL/kept/.
With ctest, each test has those two in CELL/tests/NUMBER/.
"""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from .compilations import Usage

BACKENDS = ("cpu", "cuda", "emulator")
SKIP_LINE = "ctest: skipped"
"""Stands in the output of a project's test for CTest's word that it was."""
CONTROL_PROGRAMS = ("control_default", "control_portable")


def renderer_backend(backend: str) -> str:
    """To the program under test, the emulator is a GPU."""
    return "cuda" if backend == "emulator" else backend


@dataclass
class Record:
    skipped: str = ""
    """Why the cell was not built."""
    failure: str = ""
    """The step that failed."""
    compilers: str = ""
    emulator: str = ""
    """What runs the host code of a cross build."""
    commit: str = ""
    sources: str = ""
    """The fingerprint of the sources."""
    programs: str = ""
    """The fingerprint of the programs and goldens, which a run must share to count."""
    build_seconds: float | None = None
    tests: dict[str, str] = field(default_factory=dict)
    """For each CTest test: passed, failed or skipped."""
    complete: bool = False
    """Whether every step was taken and passed."""
    against: str = ""
    """The cell that it was crosschecked against."""
    compared_tests: list[str] = field(default_factory=list)
    unmatched_tests: list[str] = field(default_factory=list)
    """Those that only one of the two cells has."""
    compile_seconds: float | None = None
    """Of all the CUDA compiler's runs together."""
    kernels: list[Usage] = field(default_factory=list)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "cell.json").write_text(json.dumps(asdict(self), indent=1), encoding="utf-8")

    @staticmethod
    def load(folder: Path) -> "Record":
        file = folder / "cell.json"
        if not file.exists():
            return Record(skipped="not run")
        try:
            return Record(**json.loads(file.read_text(encoding="utf-8")))
        except (ValueError, TypeError):
            return Record(failure=f"{file.name} is damaged")


def folder_of_test(cell: Path, number: int) -> Path:
    return cell / "tests" / str(number)


def read_text(file: Path) -> str:
    """A file's stripped text, or nothing if it is missing."""
    return file.read_text(encoding="utf-8", errors="replace").strip() if file.exists() else ""


def last_line(file: Path) -> str:
    return read_text(file).rpartition("\n")[2]


@dataclass(frozen=True)
class Step:
    """One program's run, as found in a run's folder."""

    folder: Path
    name: str

    def file(self, suffix: str) -> Path:
        return self.folder / f"{self.name}.{suffix}"

    @property
    def status(self) -> str:
        return read_text(self.file("status"))

    @property
    def problem(self) -> str:
        """Why the step failed; empty if it passed."""
        status = self.status
        if status == "0":
            return ""
        if not status:
            return "did not run"
        said = last_line(self.file("err")) or last_line(self.file("out"))
        return f"exit status {status}: {said}"

    @property
    def output(self) -> dict[str, Any]:
        """The JSON object that the step printed; empty if it printed anything else."""
        try:
            value = json.loads(read_text(self.file("out")))
        except ValueError:
            return {}
        return value if isinstance(value, dict) else {}
