"""The command line of ci/matrix, and of samebrot-matrix, which has `check` and `list` alone."""

import argparse
import json
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from .bundle import merge_results, write_bundle
from .cells import (
    GOLDEN,
    IS_INSTALLED,
    ROOT,
    Cell,
    MachineError,
    UsageError,
    load_cells,
    select_cells,
    source_fingerprint,
)
from .project import suits_any_project
from .runner import CellRunner, Depth
from .wine import WineRunner

PROGRAM = "samebrot-matrix" if IS_INSTALLED else "ci/matrix"
COMMANDS = ("run", "bundle", "report", "list", "check")


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=PROGRAM,
        description="Builds a project with several compilers (cells), and compares the results.",
        epilog="With no command, `run`. " * (not IS_INSTALLED)
        + "Exit status: 0 same, 1 different or failed, 2 bad usage, 3 the machine failed.",
    )
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("check", help="build your project in each cell, and crosscheck it")
    listing = commands.add_parser("list", help="name the cells")
    listing.add_argument("--json", action="store_true")
    if IS_INSTALLED:
        return parser

    run = commands.add_parser("run", help="build, test and render cells, then report")
    bundle = commands.add_parser("bundle", help="pack built cells for a GPU machine")
    report = commands.add_parser("report", help="merge a bundle's results, and report")

    for command in (run, bundle):
        command.add_argument("cells", nargs="*", metavar="CELL", help="default: every cell")
    for command in (run, bundle, report):
        command.add_argument(
            "--folder",
            type=Path,
            default=ROOT / "build" / "matrix",
            help="where results, report and bundle go (default: build/matrix)",
        )
    for command in (run, report):
        command.add_argument("--no-skips", action="store_true", help="fail if a cell is skipped")
    depths = run.add_mutually_exclusive_group()
    for flag, depth in (("--build-only", Depth.BUILD), ("--no-tests", Depth.RENDER)):
        depths.add_argument(flag, dest="depth", action="store_const", const=depth, help=depth.value)
    run.set_defaults(depth=Depth.TEST)
    run.add_argument("--again", action="store_true", help="rerun cells that are up to date")
    run.add_argument("--bundle", action="store_true", help="then pack the cells for a GPU machine")
    report.add_argument("archives", nargs="*", type=Path, metavar="GPU-RESULTS.tar.gz")
    return parser


def list_cells(cells: Sequence[Cell], as_json: bool) -> None:
    width = max(len(cell.name) for cell in cells)
    lines = (f"{cell.name:{width}}  {cell.about}" for cell in cells)
    print(json.dumps([asdict(cell) for cell in cells]) if as_json else "\n".join(lines))


def report(cells: Sequence[Cell], folder: Path, skips_fail: bool) -> int:
    # Imported here, so that the other commands need only Python's own library.
    from .report import write_report
    from .verdict import Judge

    verdict = Judge(folder / "results", GOLDEN, source_fingerprint()).judge(cells, skips_fail)
    write_report(verdict, folder)
    return verdict.exit_status


def carry_out(options: argparse.Namespace) -> int:
    cells = select_cells(load_cells(), getattr(options, "cells", []))
    if options.command == "list":
        if IS_INSTALLED:
            cells = [cell for cell in cells if suits_any_project(cell) and cell.system == "linux"]
        list_cells(cells, options.json)
        return 0
    folder = options.folder.resolve()
    results = folder / "results"
    if options.command == "run":
        for cell in cells:
            runner = (WineRunner if cell.wine else CellRunner)(cell, results)
            if not options.again and runner.is_up_to_date():
                print(f"{cell.name}: up to date", flush=True)
            else:
                runner.run(options.depth)
    if options.command == "bundle" or getattr(options, "bundle", False):
        write_bundle(cells, results, folder / "samebrot-bundle.tar.xz")
    if options.command == "bundle":
        return 0
    for archive in getattr(options, "archives", []):
        merge_results(archive, results)
    return report(cells, folder, options.no_skips)


def main(arguments: Sequence[str] = tuple(sys.argv[1:])) -> int:
    if not IS_INSTALLED and (not arguments or arguments[0] not in (*COMMANDS, "-h", "--help")):
        arguments = ["run", *arguments]
    try:
        if arguments and arguments[0] == "check":
            # It has a parser of its own, since a subcommand's cannot take cells after options.
            from .check import check

            return check(f"{PROGRAM} check", arguments[1:])
        return carry_out(make_parser().parse_args(arguments))
    except (UsageError, MachineError, OSError) as error:
        print(f"{PROGRAM}: {error}", file=sys.stderr)
        return 3 if isinstance(error, MachineError) else 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
