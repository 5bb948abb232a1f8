"""The command line of ci/matrix."""

import argparse
import json
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from .bundle import merge_results, write_bundle
from .cells import GOLDEN, ROOT, Cell, UsageError, load_cells, select_cells, source_fingerprint
from .runner import CellRunner, Depth

COMMANDS = ("run", "bundle", "report", "list")


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ci/matrix",
        description="Builds and runs the cells of ci/cells.toml, and compares their pixels.",
        epilog="With no command, `run`. Exit status: 0 same, 1 different or failed, 2 bad usage.",
    )
    commands = parser.add_subparsers(dest="command", required=True)
    run = commands.add_parser("run", help="build, test and render cells, then report")
    bundle = commands.add_parser("bundle", help="pack built cells for a GPU machine")
    report = commands.add_parser("report", help="merge a bundle's results, and report")
    listing = commands.add_parser("list", help="name the cells")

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
    listing.add_argument("--json", action="store_true")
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
    return 1 if verdict.problems else 0


def carry_out(options: argparse.Namespace) -> int:
    cells = select_cells(load_cells(), getattr(options, "cells", []))
    if options.command == "list":
        list_cells(cells, options.json)
        return 0
    folder = options.folder.resolve()
    results = folder / "results"
    if options.command == "run":
        for cell in cells:
            runner = CellRunner(cell, results)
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


def main(arguments: list[str]) -> int:
    if not arguments or arguments[0] not in (*COMMANDS, "-h", "--help"):
        arguments = ["run", *arguments]
    try:
        return carry_out(make_parser().parse_args(arguments))
    except (UsageError, OSError) as error:
        print(f"ci/matrix: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
