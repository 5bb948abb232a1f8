"""The command `check`: builds someone else's project in each cell, and compares the builds."""

import argparse
import os
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import hazards
from .cells import UsageError, load_cells, select_cells
from .comparisons import judge_project
from .project import DEFAULT_CELLS, Project
from .project_build import ProjectBuilder
from .project_runs import crosscheck
from .report import write_report
from .tools import SamebrotBuilder

CROSSCHECK_OPTIONS = ("backend", "timeout", "threads")


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def make_parser(name: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=name,
        description="Builds a project in each cell, and crosschecks each against the first.",
    )
    add = parser.add_argument
    add("source", type=Path, metavar="DIR", help="the project's top folder")
    add("cells", nargs="*", metavar="CELL", help=f"default: {' '.join(DEFAULT_CELLS)}")
    add("--run", required=True, metavar="COMMAND", help="as typed in a build folder, or ctest")
    add("--build", metavar="COMMAND", help="such as make, in place of CMake")
    add("--start-in", type=Path, metavar="DIR", help="run in this folder, which stays unchanged")
    add("--portable", action="store_true", help="build with samebrot's kit")
    add("-D", dest="definitions", action="append", metavar="NAME=VALUE", help="passed to CMake")
    add("--target", dest="targets", action="append", metavar="NAME", help="build only these")
    add("--backend", choices=("auto", "cuda", "emulator"), help="default: auto, a GPU if any")
    add("--timeout", type=positive, metavar="SECONDS", help="end a run that takes longer")
    add("--threads", type=positive, metavar="N", help="of the emulator")
    add("--ignore", action="append", metavar="REGEX", help="do not compare text that matches")
    add("--no-checks", action="store_true", help="do not look for races and other hazards")
    add("--allow", action="append", metavar="HAZARD,...", help="accept these, such as atomic")
    add("--report", type=Path, metavar="FILE", help="write the hazards there as SARIF")
    add("--folder", type=Path, default="build/check", help="for builds and reports: %(default)s")
    add("--samebrot", metavar="PROGRAM", help="use this samebrot, and build none")
    add("--no-setup", action="store_true", help="install no compilers or libraries")
    add("--no-skips", action="store_true", help="fail if a cell is skipped")
    return parser


def _get_tools(builders: Sequence[ProjectBuilder], options: argparse.Namespace) -> Path:
    """Returns the samebrot program, which is compiled while the compilers download."""
    install = not options.no_setup
    with ThreadPoolExecutor() as background:
        if options.samebrot:
            samebrot = background.submit(Path(shutil.which(options.samebrot) or "").absolute)
        else:
            samebrot = background.submit(SamebrotBuilder(builders[0].top / "results", install).run)
        for builder in builders:
            builder.prepare(install)
        return samebrot.result()


def check(name: str, arguments: Sequence[str]) -> int:
    options = make_parser(name).parse_intermixed_args(arguments)
    cells = select_cells(load_cells(), options.cells or DEFAULT_CELLS)
    folder = options.folder.resolve()
    project = Project(
        options.source.resolve(),
        options.run,
        options.portable,
        options.definitions or [],
        options.targets or [],
        options.build,
        options.start_in and options.start_in.resolve(),
    )
    project.validate(cells, folder)
    if options.samebrot and not shutil.which(options.samebrot):
        raise UsageError(f"--samebrot: {options.samebrot} is no program")
    if options.report:
        if options.no_checks or options.backend == "cuda":
            raise UsageError("--report needs the emulator's checks")
        if options.report.is_dir() or not options.report.parent.is_dir():
            raise UsageError(f"--report: {options.report} cannot be written")
        options.backend = "emulator"
    if not options.backend and os.environ.get("SAMEBROT_REQUIRE_GPU") == "1":
        options.backend = "cuda"

    for older in ("html", "md", "json"):
        (folder / f"report.{older}").unlink(missing_ok=True)
    builders = [ProjectBuilder(cell, project, folder) for cell in cells]
    samebrot = _get_tools(builders, options)
    for builder in builders:
        builder.run(samebrot)

    program = [str(samebrot), "crosscheck"]
    program += [f"--{k}={v}" for k in CROSSCHECK_OPTIONS if (v := getattr(options, k))]
    program += [f"--ignore={pattern}" for pattern in options.ignore or []]
    program += [f"--allow={names}" for names in options.allow or []]
    program += ["--no-checks"] * options.no_checks
    traced = [builder for builder in builders if builder.can_be_traced]
    for builder in traced[1:]:
        crosscheck(traced[0], builder, program)
    verdict = judge_project(project.title, cells, folder / "results", options.no_skips)
    write_report(verdict, folder)
    found = hazards.gather(verdict, project.source, [builder.build for builder in builders])
    if options.report:
        options.report.write_text(hazards.as_sarif(found), encoding="utf-8")
    if os.environ.get("GITHUB_ACTIONS") == "true":
        print(hazards.as_annotations(found), end="")
    return verdict.exit_status
