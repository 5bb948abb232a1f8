"""Crosschecks two cells' builds of someone else's project: one command, or each of its tests."""

import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .builder import Command, StepFailed, run_step
from .cells import PACKAGE
from .cmake_build import cached, first_error
from .copies import copy_common_files, write_script
from .project_build import SOURCE_COPY, ProjectBuilder
from .provenance import doubt_about
from .results import SKIP_LINE, Step, folder_of_test

SHELL_SYNTAX = re.compile(r"[|&;<>$`*?~\n]")
# ctest -V puts a test's number before each line of its output, and before these of its own.
ONLY_THE_OUTPUT = (
    "/^[0-9]+: (Test command|Working Directory|Test timeout computed to be): /d; s/^[0-9]+: //p; t;"
    rf"s/^ *[0-9]+.[0-9]+ Test +#.*\*\*\*Skipped .*/{SKIP_LINE}/p"
)


def crosscheck(first: ProjectBuilder, other: ProjectBuilder, program: Command) -> None:
    print(f"{other.cell.name}: crosscheck against {first.cell.name}", flush=True)
    try:
        with tempfile.TemporaryDirectory() as scratch:
            compare = _compare_tests if other.project.runs_ctest else _compare_command
            compare((first, other), program, Path(scratch))
        other.record.against = first.cell.name
    except StepFailed as failure:
        other.record.failure = str(failure)
    other.record.save(other.folder)


def _run(
    builds: Sequence[ProjectBuilder], program: Command, pair: Command, results: Path, start: Path
) -> None:
    results.mkdir(parents=True, exist_ok=True)
    command = [*program, "--json", "--costs", "--keep", results / "kept", *pair]
    step = Step(results, "crosscheck")
    run_step(step, command, None, start)
    step.file("doubt").write_text(doubt_about(step, builds), encoding="utf-8")


def _with_own_programs(build: ProjectBuilder) -> str:
    """The command, with the cell's folder before each program of the build's that it names."""

    def located(match: re.Match[str]) -> str:
        program = build.find(match[0])
        return shlex.quote(str(program)) if program and os.access(program, os.X_OK) else match[0]

    path = r"(?<=[\s;&|(`])[\w.+-]+/[\w./+-]+"
    command = re.sub(path, located, build.project.command.lstrip())
    is_in_copy = not (build.build / build.project.words[0]).exists()
    return shlex.quote(f"{build.build / SOURCE_COPY if is_in_copy else build.build}/") + command


def _compare_command(builds: Sequence[ProjectBuilder], program: Command, scratch: Path) -> None:
    project = builds[0].project
    start = project.data or scratch / "work.d"
    if not project.data:
        start.mkdir()
        copy_common_files(builds[0].build, builds[1].build, start)
    pair: list[str | Path] = [each.program() for each in builds]
    if SHELL_SYNTAX.search(project.command):
        pair = [write_script(scratch / each.cell.name, _with_own_programs(each)) for each in builds]
    elif arguments := project.words[1:]:
        pair += ["--", *arguments]
    _run(builds, program, pair, builds[1].folder, start)


def _ctest(build: ProjectBuilder) -> list[str]:
    options = [word for word in build.project.words[1:] if word not in ("-Q", "--quiet")]
    return [cached(build.build, "CMAKE_CTEST_COMMAND"), *options]


@dataclass(frozen=True)
class ListedTest:
    command: list[str]
    earlier: list[str]
    """The tests that must run before it."""
    hides_status: bool
    """Whether CTest's result can be the same for two exit statuses that pass."""


def _tests_of(build: ProjectBuilder) -> dict[str, ListedTest]:
    """Those that the user's options choose."""
    command = [*_ctest(build), "--show-only=json-v1"]
    done = subprocess.run(command, cwd=build.build, capture_output=True, text=True, check=False)
    for logs in list(build.build.rglob("Testing/Temporary")):
        shutil.rmtree(logs)
    if done.returncode or not done.stdout.lstrip().startswith("{"):
        raise StepFailed(f"ctest lists no tests: {first_error(done.stdout + done.stderr)}")
    tests = {}
    for test in json.loads(done.stdout)["tests"]:
        properties = {each["name"]: each["value"] for each in test.get("properties", [])}
        if not properties.get("DISABLED"):
            hides = any(map(properties.get, ("WILL_FAIL", "PASS_REGULAR_EXPRESSION")))
            command = test.get("command", [])
            tests[test["name"]] = ListedTest(
                command, properties.get("DEPENDS", []), hides and bool(command)
            )
    if not tests:
        raise StepFailed("ctest finds no tests")
    return tests


def _watch_status(build: ProjectBuilder, name: str, test: ListedTest, file: Path) -> list[str]:
    """The lines after which ctest leaves the test's own exit status in the file $statuses."""
    hook = f"include([==[{PACKAGE / 'own_status.cmake'}]==])\n".encode()
    for listing in build.build.rglob("CTestTestfile.cmake"):
        if not (text := listing.read_bytes()).startswith(hook):
            listing.write_bytes(hook + text)
    statuses = shlex.quote(str(file.with_name("statuses")))
    wrapper = write_script(
        file.with_name(f"{file.name}.test"),
        shlex.join(test.command),
        f'status=$?; echo "exit status $status" >>{statuses}',
        "[ $status -le 128 ] || [ $status -gt 159 ] || kill -$((status - 128)) $$",
        "exit $status",
    )
    return [
        f"export SAMEBROT_TEST={shlex.quote(name)}",
        f"export SAMEBROT_TEST_SCRIPT={shlex.quote(str(wrapper))}",
        f"statuses={statuses}",
    ]


def _test_script(
    build: ProjectBuilder, test: str, listed: dict[str, ListedTest], file: Path
) -> Path:
    names = [test]
    for name in names:
        earlier = listed[name].earlier if name in listed else []
        names += [each for each in earlier if each not in names]
    watching = _watch_status(build, test, listed[test], file) if listed[test].hides_status else []
    pattern = "|".join(re.sub(r"([][\\^$.|?*+()])", r"\\\1", name) for name in names)
    ctest = shlex.join([*_ctest(build), "-V", "-j1", "--no-tests=error", "-R", f"^({pattern})$"])
    return write_script(
        file,
        f"cd {shlex.quote(str(build.build))} || exit",
        *watching,
        f"{ctest} 2>/dev/null | LC_ALL=C sed -nE {shlex.quote(ONLY_THE_OUTPUT)}",
        "status=${PIPESTATUS[0]}",
        *['cat "$statuses" && rm "$statuses"'] * bool(watching),
        "rm -rf Testing/Temporary",
        "exit $status",
        shell="bash",
    )


def _compare_tests(builds: Sequence[ProjectBuilder], program: Command, scratch: Path) -> None:
    listed = [_tests_of(each) for each in builds]
    other = builds[1]
    other.record.unmatched_tests = sorted(listed[0].keys() ^ listed[1].keys())
    other.record.compared_tests = [name for name in listed[0] if name in listed[1]]
    for number, test in enumerate(other.record.compared_tests, 1):
        print(f"{other.cell.name}: {number}/{len(other.record.compared_tests)} {test}", flush=True)
        pair = [
            _test_script(build, test, tests, scratch / build.cell.name)
            for build, tests in zip(builds, listed, strict=True)
        ]
        _run(builds, program, pair, folder_of_test(other.folder, number), scratch)
