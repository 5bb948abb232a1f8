"""Takes cells through their steps for someone else's project: build, then crosscheck."""

import filecmp
import os
import re
import shlex
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .builder import CellBuilder, StepFailed, run_step
from .cells import THIS_SYSTEM, Cell, UsageError, fingerprint
from .libraries import libraries_named_in
from .presets import load_preset
from .results import Record, Step, read_text

DEFAULT_CELLS = ("nvcc", "clang-cuda")
EMULATED_ARCHITECTURE = "90"
SHELL_SYNTAX = re.compile(r"[|&;<>$`*?~\n]")


def suits_any_project(cell: Cell) -> bool:
    return not cell.control and not cell.wine and load_preset(cell.preset).has_cuda


@dataclass(frozen=True)
class Project:
    source: Path
    command: str
    """As it would be typed in a build folder."""
    portable: bool = False
    definitions: Sequence[str] = field(default_factory=list)
    targets: Sequence[str] = field(default_factory=list)

    @property
    def title(self) -> str:
        kit = "with" if self.portable else "without"
        return f"{self.source.name}, {kit} the kit: {self.command}"

    @property
    def words(self) -> list[str]:
        lexer = shlex.shlex(self.command, posix=True, punctuation_chars=True)
        lexer.whitespace_split, lexer.commenters = True, ""
        try:
            return list(lexer)
        except ValueError as error:
            raise UsageError(f"--run: {error}") from error

    def validate(self, cells: Sequence[Cell]) -> None:
        if THIS_SYSTEM != "linux":
            raise UsageError("check needs Linux; here, use samebrot crosscheck on two builds")
        if not (self.source / "CMakeLists.txt").is_file():
            raise UsageError(f"{self.source} holds no CMakeLists.txt")
        if not self.words or Path(self.words[0]).is_absolute() or self.words[0].startswith("../"):
            raise UsageError("--run must begin with a program inside the build folder, as in ./app")
        for cell in cells:
            if not suits_any_project(cell):
                raise UsageError(f"the cell {cell.name} builds only samebrot's own code")
        if len(cells) < 2:
            raise UsageError("name two cells or more to compare, or none for nvcc and clang-cuda")


def programs_in(build: Path) -> list[str]:
    return [
        str(name)
        for name in _files(build)
        if os.access(build / name, os.X_OK) and name.suffix in ("", ".exe")
    ]


def _files(build: Path) -> list[Path]:
    """What the project made there, by relative names."""
    found = []
    for folder, folders, files in os.walk(build):
        folders[:] = [name for name in folders if name not in ("CMakeFiles", "_deps")]
        links = [name for name in folders if Path(folder, name).is_symlink()]
        found += [Path(folder, name).relative_to(build) for name in files + links]
    return sorted(found)


def copy_common_files(a: Path, b: Path, folder: Path) -> None:
    """Gives the runs their builds' data files. What differs stays out, so neither can start the
    other's program by a relative name, and agree with it for that reason."""
    for name in _files(a):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if (a / name).resolve() == (b / name).resolve():
            (folder / name).symlink_to((a / name).resolve())
        elif (
            (a / name).is_file() and (b / name).is_file() and filecmp.cmp(a / name, b / name, False)
        ):
            shutil.copy(a / name, folder / name)


class ProjectRunner(CellBuilder):
    def __init__(self, cell: Cell, project: Project, folder: Path) -> None:
        super().__init__(cell, folder / "results", Record())
        self.project = project
        self.build = folder / "builds" / (cell.name + "-portable" * project.portable)

    @property
    def can_be_traced(self) -> bool:
        """Crosscheck follows the programs of its own system."""
        return bool(self.record.programs) and not self.record.emulator

    def run(self, install: bool) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        Record(failure="interrupted").save(self.folder)
        self.record.skipped = self.set_up(*(self._needs() if install else []))
        if not self.record.skipped:
            try:
                self._build()
                self.record.programs = fingerprint([self._program()])
            except StepFailed as failure:
                self.record.failure = str(failure)
        self.record.save(self.folder)

    def _needs(self) -> list[str]:
        return ["--kit", self.cell.preset, *libraries_named_in(self.project.source)]

    def _build(self) -> None:
        preset = load_preset(self.cell.preset)
        self.environment |= preset.environment
        if not shutil.which("nvidia-smi"):
            self.environment.setdefault("CUDAARCHS", EMULATED_ARCHITECTURE)
        kit = "SAMEBROT_PORTABLE=ON" if self.project.portable else "SAMEBROT_TRACEABLE=ON"
        configuring = ["cmake", "-S", str(self.project.source), "-B", str(self.build)]
        configuring += [
            *preset.options,
            *(f"-D{each}" for each in (kit, *self.project.definitions)),
        ]

        # An older build would keep options that are no longer given, or another project's files.
        asked = shlex.join([self.environment.get("CUDAARCHS", ""), *configuring])
        stamp = self.build / "CMakeFiles" / "samebrot-matrix.txt"
        if read_text(stamp) != asked:
            shutil.rmtree(self.build, ignore_errors=True)
        targets = ["--target", *self.project.targets] if self.project.targets else []
        self.compile(self.build, configuring, ["cmake", "--build", self.build, *targets])
        stamp.write_text(asked, encoding="utf-8")

    def _program(self) -> Path:
        name = self.project.words[0]
        for program in (self.build / name, self.build / f"{name}.exe"):
            if program.is_file():
                return program
        made = ", ".join(programs_in(self.build)[:10]) or "none"
        raise StepFailed(f"the build made no {name}; its programs: {made}")

    def _script(self, folder: Path) -> Path:
        script = folder / self.cell.name
        start = shlex.quote(f"{self.build}/")
        script.write_text(f"#!/bin/sh\n{start}{self.project.command.lstrip()}\n", encoding="utf-8")
        script.chmod(0o755)
        return script

    def crosscheck(self, first: "ProjectRunner", crosscheck: Sequence[str | Path]) -> None:
        print(f"{self.cell.name}: crosscheck against {first.cell.name}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            work = Path(scratch, "work.d")
            work.mkdir()
            copy_common_files(first.build, self.build, work)
            pair: list[str | Path] = [first._program(), self._program()]
            if SHELL_SYNTAX.search(self.project.command):
                pair = [each._script(Path(scratch)) for each in (first, self)]
            elif arguments := self.project.words[1:]:
                pair += ["--", *arguments]
            command = [*crosscheck, "--json", "--keep", self.folder / "kept", *pair]
            run_step(Step(self.folder, "crosscheck"), command, None, work)
        self.record.against = first.cell.name
        self.record.save(self.folder)
