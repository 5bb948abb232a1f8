"""In the emulator, results that hang on the order of atomics are unrepeatable."""

import json
from pathlib import Path

import pytest
from commands import run

pytestmark = [pytest.mark.cuda, pytest.mark.linux]


@pytest.fixture
def crosscheck(build):
    program = build.folder / "tests/kit/crosscheck/crosscheck_atomics"

    def check(arguments, *options):
        start = [build.program, "crosscheck", "--backend", "emulator", "--json", *options]
        result = run(*start, program, program, "--", *arguments.split())
        report = json.loads(result.stdout)
        return result.returncode, (report["first"] or {}).get("cause"), report["report"]

    return check


@pytest.mark.parametrize(
    "arguments",
    [
        "add 1 32",
        "add 200 1",
        "add_by_swapping 8 64",
        "add_in_block 1 1024",
        "append 2 1",
        "print_ticket 1 2",
        "borrow 100 1",
        "large_after_small 64 32",
    ],
)
def test_an_order_that_shows_is_unrepeatable_unless_allowed(crosscheck, arguments):
    status, cause, report = crosscheck(arguments)
    assert (status, cause) == (1, "unrepeatable")
    assert "atomics in another order" in report
    assert crosscheck(arguments, "--allow", "atomic")[:2] == (0, None)


@pytest.mark.parametrize("kernel", ["add", "add_by_swapping", "append", "elect"])
def test_an_order_among_streams_gives_no_verdict(crosscheck, kernel):
    status, _, report = crosscheck(f"{kernel} 1 1 streams")
    assert status == 2
    assert "atomics of launches that nothing orders" in report
    assert crosscheck(f"{kernel} 1 1 streams", "--allow", "atomic")[:2] == (0, None)


def test_the_atomic_is_named(crosscheck):
    lines = Path(__file__).with_name("atomics.cu").read_text().splitlines()
    assert f"atomics.cu:{lines.index('  // adds') + 2}," in crosscheck("add 8 64")[2]
    after_another = crosscheck("append 2 1 borrow")[2]
    assert f"atomics.cu:{lines.index('  // appends') + 2}" in after_another


@pytest.mark.parametrize(
    "arguments",
    [
        "add 2 1",
        "count 130 40",
        "add_in_scratch 8 64",
        "take_tasks 131 7",
        "chain 30 1",
        "borrow 70 1",
        "large_after_small 1 32",
        "add_exactly 8 64",
        "add_exactly 1 1 streams",
        "count_whole 1 1 streams",
    ],
)
def test_an_order_that_does_not_show_is_the_same(crosscheck, arguments):
    status, cause, report = crosscheck(arguments)
    assert (status, cause) == (0, None)
    assert report.startswith("same")
    assert "atomic" not in report
