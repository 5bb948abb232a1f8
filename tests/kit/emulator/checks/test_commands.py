"""How emulate and crosscheck tell of a hazard, and how it is accepted."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from commands import run

pytestmark = [pytest.mark.cuda, pytest.mark.linux]


@pytest.fixture
def emulate(build):
    return lambda *words: run(*build.command, "emulate", *words)


@pytest.fixture
def racy(scenarios):
    return [scenarios, "missing_barrier", "bug"]


@pytest.fixture
def crosscheck(build, racy):
    start = [*build.command, "crosscheck", "--backend", "emulator"]
    return lambda *options: run(*start, *options, racy[0], racy[0], "--", *racy[1:])


def test_a_wrapper_hides_neither_the_report_nor_the_status(emulate, racy):
    twice = '"$@" >/dev/null 2>&1; "$@" >/dev/null 2>&1; true'
    result = emulate("--", "sh", "-c", twice, "sh", *racy)
    assert (result.returncode, result.stdout.count("samebrot: race")) == (1, 1)
    assert f"in a run of {racy[0]}" in result.stdout


@pytest.mark.parametrize(
    ("script", "options", "status", "messages"),
    [
        ('"$@" 2>/dev/null; true', "", 1, 1),
        ('"$@" 2>/dev/null; true', "--allow error", 0, 0),
        ('"$@" 2>/dev/null || exit 8', "", 8, 1),
    ],
)
@pytest.mark.usefixtures("scenarios")
def test_a_wrapper_cannot_pass_over_an_error(build, emulate, script, options, status, messages):
    program = [str(build.folder / "tests/kit/emulator/runtime/runtime_scenarios"), "overrun"]
    words = [*options.split(), "--report", "found.sarif", "--", "sh", "-c", script, "sh", *program]
    result = emulate(*words)
    assert (result.returncode, result.stdout.count("out of bounds")) == (status, messages)
    results = json.loads(Path("found.sarif").read_text())["runs"][0]["results"]
    assert [each["ruleId"] for each in results] == ["error"] * messages


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ("--no-checks", 0),
        ("--allow race", 0),
        ("--allow mask,race", 0),
        ("--allow race --allow mask", 0),
        ("--allow mask", 1),
        ("--allow races", 2),
        ("--no-checks --report found.sarif", 2),
    ],
)
def test_options_accept_what_they_name(emulate, crosscheck, racy, options, status):
    assert emulate(*options.split(), "--", *racy).returncode == status
    assert crosscheck(*options.split()).returncode == status


def test_a_launch_that_blocks_needs_no_wait(emulate, scenarios, monkeypatch):
    monkeypatch.setenv("CUDA_LAUNCH_BLOCKING", "1")
    assert emulate("--", scenarios, "read_of_managed", "bug").returncode == 0


def test_without_a_hazard_the_programs_own_ending_stands(emulate):
    assert emulate("--report", "none.sarif", "--", "sh", "-c", "exit 7").returncode == 7
    assert json.loads(Path("none.sarif").read_text())["runs"][0]["results"] == []
    assert emulate("--", "sh", "-c", "kill -ABRT $$").returncode == -signal.SIGABRT


def test_a_signal_reaches_the_program(build):
    script = "trap 'exit 9' TERM; echo ready; while :; do sleep 0.05; done"
    command = [*build.command, "emulate", "--", "sh", "-c", script]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        process.stdout.readline()
        os.kill(process.pid, signal.SIGTERM)
    assert process.returncode == 9


def test_a_report_that_cannot_be_written_is_refused_before_the_run(emulate):
    assert emulate("--report", "missing/found.sarif", "--", "touch", "ran").returncode != 0
    assert not Path("ran").exists()


def test_in_crosscheck_a_hazard_is_a_cause(crosscheck):
    result = crosscheck("--json", "--report", "found.sarif")
    report = json.loads(result.stdout)
    assert (result.returncode, report["same"], report["first"]["cause"]) == (1, False, "hazard")
    (hazard,) = report["hazards"]
    assert (hazard["hazard"], Path(hazard["source"]["file"]).name) == ("race", "races.cu")
    assert report["first"]["line"] == hazard["source"]["line"]
    assert report["report"].startswith("hazard: race on shared memory")
    assert len(json.loads(Path("found.sarif").read_text())["runs"][0]["results"]) == 1


@pytest.mark.usefixtures("scenarios")
def test_crosscheck_lists_an_error_in_its_report(build):
    program = build.folder / "tests/kit/emulator/runtime/runtime_scenarios"
    run(*build.command, "crosscheck", "--report", "found.sarif", program, program, "--", "overrun")
    (result,) = json.loads(Path("found.sarif").read_text())["runs"][0]["results"]
    assert result["ruleId"] == "error"


def test_a_gpu_gives_no_empty_report(build, scenarios):
    options = ["--backend", "cuda", "--report", "found.sarif"]
    assert run(*build.command, "crosscheck", *options, scenarios, scenarios).returncode == 2
    assert not Path("found.sarif").exists()
