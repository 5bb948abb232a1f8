"""The steps that every cell takes, whichever project it builds: set up, configure and build."""

import os
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

from . import cmake_build
from .advice import fixes_in
from .cells import ROOT, THIS_SYSTEM, Cell
from .results import Record, Step, last_line, read_text

Command = Sequence[str | Path]


class StepFailed(Exception):
    pass


def run_step(
    step: Step, command: Command, seconds: float | None, folder: Path | None = None
) -> None:
    """Runs a program, by default in the step's own folder, and keeps what it says."""
    status: int | str
    with step.file("out").open("wb") as out, step.file("err").open("wb") as err:
        try:
            status = subprocess.run(
                command,
                cwd=folder or step.folder,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                timeout=seconds,
                check=False,
            ).returncode
        except (OSError, subprocess.TimeoutExpired) as error:
            err.write(f"\n{error}".encode())
            status = "none"
    step.file("status").write_text(str(status))


class CellBuilder:
    def __init__(self, cell: Cell, results: Path, record: Record) -> None:
        self.cell = cell
        self.folder = results / cell.name
        self.record = record
        self.environment = dict(os.environ)

    def succeeds(self, step: str, command: Command, folder: Path = ROOT) -> bool:
        print(f"{self.cell.name}: {step}", flush=True)
        with (self.folder / f"{step}.log").open("wb") as log:
            try:
                done = subprocess.run(
                    command,
                    cwd=folder,
                    env=self.environment,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    check=False,
                )
            except OSError as error:
                log.write(f"error: {error}\n".encode())
                return False
        return done.returncode == 0

    def require(self, step: str, command: Command, folder: Path = ROOT) -> None:
        if not self.succeeds(step, command, folder):
            log = self.folder / f"{step}.log"
            text = read_text(log)
            fixes = "".join(f"; fix: {fix}" for fix in fixes_in(text))
            raise StepFailed(f"{step} failed: {cmake_build.first_error(text)} (see {log}){fixes}")

    def set_up(self, *names: str, on_path: Sequence[str] = ()) -> str:
        """Installs what the cell needs. Returns why it cannot be built here, if it cannot."""
        if self.cell.system != THIS_SYSTEM:
            return f"needs {self.cell.system.capitalize()}"
        if THIS_SYSTEM == "linux":
            setup = ROOT / "ci" / "setup"
            if names and not self.succeeds("setup", [setup, *names]):
                return last_line(self.folder / "setup.log") or "ci/setup failed"
            self.environment["SAMEBROT_SET_UP"] = " ".join(names)  # Their tests may not skip.
            path = subprocess.check_output([setup, "--path", self.cell.preset, *on_path], text=True)
            self.environment["PATH"] = path.strip()
        return ""

    def compile(self, build: Path, configuring: Command, building: Command) -> None:
        self.require("configure", configuring)
        self.build_configured(build, building)

    def build_configured(self, build: Path, building: Command) -> None:
        self.record.compilers = cmake_build.compilers(build)
        self.record.emulator = cmake_build.emulator_name(cmake_build.emulator(build))
        if cmake_build.cached(build, "CMAKE_GENERATOR") == "Ninja":
            building = [*building, "--", "-k", "0"]  # One run then shows every fault.
        start = time.monotonic()
        self.require("build", building)
        self.record.build_seconds = time.monotonic() - start
