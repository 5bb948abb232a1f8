"""Builds someone else's project in one cell, with CMake or with the project's own command."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from functools import cached_property
from pathlib import Path

from . import cmake_build, compilations, copies
from .builder import CellBuilder, StepFailed
from .cells import PACKAGE, Cell, fingerprint
from .libraries import libraries_named_in
from .presets import load_preset
from .project import Project
from .results import Record, read_text

EMULATED_ARCHITECTURE = "90"
SOURCE_COPY = "source"


class ProjectBuilder(CellBuilder):
    def __init__(self, cell: Cell, project: Project, folder: Path) -> None:
        super().__init__(cell, folder / "results", Record())
        self.project = project
        self.top = folder
        self.build = folder / "builds" / (cell.name + "-portable" * project.portable)
        self.own_files = self.build.with_name(f"{self.build.name}.check")
        """Kept for as long as the build is."""

    @property
    def can_be_traced(self) -> bool:
        """Crosscheck follows the programs of its own system."""
        return bool(self.record.programs) and not self.record.emulator

    @cached_property
    def built_targets(self) -> list[Path]:
        """Once it is built. Each test of a suite asks for them."""
        return [each for each in cmake_build.artifacts(self.build) if each.is_file()]

    def prepare(self, install: bool) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        Record(failure="interrupted").save(self.folder)
        needs = ["--kit", self.cell.preset, *libraries_named_in(self.project.source)]
        self.record.skipped = self.set_up(*(needs if install else []))
        if not self.record.skipped and self._asks_for_newer_cmake():
            self.record.skipped = self.set_up(*["cmake"] * install, on_path=["cmake"])
        self.environment |= load_preset(self.cell.preset).environment
        # A cache would make the compile times meaningless.
        self.environment["CCACHE_DISABLE"] = "1"
        if not shutil.which("nvidia-smi"):
            self.environment.setdefault("CUDAARCHS", EMULATED_ARCHITECTURE)

    def _asks_for_newer_cmake(self) -> bool:
        """The newest is not for every project, since it refuses those written for CMake 3.4."""
        listing = read_text(self.project.source / "CMakeLists.txt")
        asked = re.search(
            r"(?mi)^\s*cmake_minimum_required\s*\(\s*VERSION\s+([\d.]+?)(\.\.\.|[\s)])", listing
        )
        cmake = shutil.which("cmake", path=self.environment["PATH"])
        if not asked or not cmake:
            return False
        have = subprocess.check_output([cmake, "--version"], text=True)
        numbers = [list(map(int, re.findall(r"\d+", text)[:3])) for text in (asked[1], have)]
        return numbers[0] > numbers[1]

    def run(self, samebrot: Path) -> None:
        if not self.record.skipped:
            try:
                if self.project.build_command is None:
                    self._build_with_cmake()
                else:
                    self._build_with_command(self.project.build_command, samebrot)
                listing = self.build / "CMakeCache.txt"
                self.record.programs = fingerprint(
                    [listing if self.project.runs_ctest else self.program()]
                )
            except StepFailed as failure:
                self.record.failure = str(failure)
        self.record.save(self.folder)

    def find(self, name: str) -> Path | None:
        places = (self.build / name, self.build / f"{name}.exe", self.build / SOURCE_COPY / name)
        return next((place for place in places if place.is_file()), None)

    def program(self) -> Path:
        name = self.project.words[0]
        if program := self.find(name):
            return program
        made = ", ".join(copies.programs_in(self.build)[:10]) or "none"
        raise StepFailed(f"the build made no {name}; its programs: {made}")

    def _start_afresh(self) -> None:
        for folder in (self.build, self.own_files):
            shutil.rmtree(folder, ignore_errors=True)
        self.own_files.mkdir(parents=True)

    def _recorder(self, dialect: str) -> list[str]:
        script = PACKAGE / "compilations.py"
        return [sys.executable, "-I", str(script), str(self.own_files), dialect]

    def _note_compilations(self, made: list[compilations.Compilation]) -> None:
        self.record.compile_seconds = sum(each["seconds"] for each in made) if made else None
        self.record.kernels = [kernel for each in made for kernel in each["kernels"]]

    def _configure(self, source: Path) -> None:
        preset = load_preset(self.cell.preset)
        kit = "SAMEBROT_PORTABLE=ON" if self.project.portable else "SAMEBROT_TRACEABLE=ON"
        launcher = ";".join(self._recorder("clang" if preset.is_clang else "nvcc"))
        definitions = [kit, f"CMAKE_CUDA_COMPILER_LAUNCHER={launcher}", *self.project.definitions]
        configuring = ["cmake", "-S", str(source), "-B", str(self.build)]
        configuring += [*preset.options, *(f"-D{each}" for each in definitions)]

        # An older build would keep options that are no longer given, or another project's files.
        asked = shlex.join([self.environment.get("CUDAARCHS", ""), *configuring])
        stamp = self.own_files / "asked.txt"
        if read_text(stamp) != asked:
            self._start_afresh()
        stamp.unlink(missing_ok=True)
        cmake_build.ask_for_artifacts(self.build)
        if source != self.project.source:
            copies.copy_sources(self.project.source, source, self.top)
        self.require("configure", configuring)
        stamp.write_text(asked, encoding="utf-8")

    def _build_with_cmake(self) -> None:
        self._configure(self.project.source)
        # The cells would replace each other's programs there, and the user's.
        if cmake_build.artifacts_outside(self.build) or cmake_build.copies_into(
            self.project.source, self.build
        ):
            self._configure(self.build / SOURCE_COPY)
            if outside := cmake_build.artifacts_outside(self.build):
                raise StepFailed(f"the project would build {outside[0]}, outside the cell's folder")
        targets = ["--target", *self.project.targets] if self.project.targets else []
        self.build_configured(self.build, ["cmake", "--build", self.build, *targets])
        # What is left of sources that the project has dropped must not count.
        self.succeeds("clean", ["cmake", "--build", self.build, "--", "-t", "cleandead"])
        made = compilations.load(self.own_files)
        self._note_compilations([each for each in made if Path(each["output"]).exists()])

    def _build_with_command(self, command: str, samebrot: Path) -> None:
        self._start_afresh()
        toolkit = self._stand_in_for_nvcc(samebrot)
        copies.copy_sources(self.project.source, self.build, self.top)
        self.environment["PATH"] = f"{toolkit / 'bin'}{os.pathsep}{self.environment['PATH']}"
        self.environment |= dict.fromkeys(("CUDA_PATH", "CUDA_HOME"), str(toolkit))
        self.environment |= dict.fromkeys(("NVCC", "CUDACXX"), "nvcc")
        # Or git would lead the build back to the original.
        self.environment["GIT_CEILING_DIRECTORIES"] = str(self.build.parent)
        start = time.monotonic()
        self.require("build", ["sh", "-c", command], self.build)
        self.record.build_seconds = time.monotonic() - start
        if not (made := compilations.load(self.own_files)):
            raise StepFailed(
                "the build compiled nothing with the nvcc on PATH; if it names nvcc by a path,"
                " override that, as in --build 'make NVCC=nvcc'"
            )
        self._note_compilations(made)

    def _stand_in_for_nvcc(self, samebrot: Path) -> Path:
        """Makes a toolkit's folder that is the cell's own in all but its nvcc."""
        probe = self.own_files / "probe"
        options = load_preset(self.cell.preset).options
        self.require("configure", ["cmake", "-S", PACKAGE / "probe", "-B", probe, *options])
        self.record.compilers = cmake_build.compilers(probe)
        root, nvcc, clang, host = (probe / "found.txt").read_text(encoding="utf-8").split("\n")[:4]
        variables = {"CUDAToolkit_ROOT": root, "SAMEBROT_CLANG": clang}
        asking = [str(samebrot), "flags", *["--traceable"] * (not self.project.portable)]
        answer = subprocess.run(
            asking, env=self.environment | variables, capture_output=True, text=True, check=False
        )
        if answer.returncode:
            raise StepFailed(answer.stderr.strip())
        compiler = [nvcc, *(["-ccbin", host] if host and not clang else [])]

        toolkit = self.own_files / "toolkit"
        copies.link_all(Path(root), toolkit, but="bin")
        copies.link_all(Path(root, "bin"), toolkit / "bin", but="nvcc")
        copies.write_script(
            toolkit / "bin" / "nvcc",
            *(f"export {name}={shlex.quote(value)}" for name, value in variables.items()),
            f'export NVCC_APPEND_FLAGS="$NVCC_APPEND_FLAGS "{shlex.quote(answer.stdout.strip())}',
            f'exec {shlex.join([*self._recorder("nvcc"), *compiler])} "$@"',
        )
        return toolkit
