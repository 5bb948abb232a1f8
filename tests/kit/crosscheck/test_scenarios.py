"""samebrot crosscheck on two builds of scenarios.cu, which differ on purpose."""

import copy
import json
import subprocess
from pathlib import Path

import pytest

pytestmark = [pytest.mark.cuda, pytest.mark.linux]

SOURCE = Path(__file__).with_name("scenarios.cu")


def line_of(remark):
    """The line below that remark."""
    lines = SOURCE.read_text().splitlines()
    return 2 + next(index for index, line in enumerate(lines) if line.strip() == f"// {remark}")


class Crosscheck:
    def __init__(self, build, prefix, backend, source="scenarios"):
        folder = build.folder / "tests/kit/crosscheck"
        self.programs = [folder / f"crosscheck_{source}_{is_b}" for is_b in (0, 1)]
        self.start = [*prefix, build.program, "crosscheck", "--backend", backend]
        self.has_lines = backend == "emulator"

    def command(self, scenario, *options):
        return [*self.start, *options, *self.programs, "--", scenario]

    def __call__(self, status, scenario, *options, **more):
        more.setdefault("input", "")
        command = self.command(scenario, "--json", *options)
        result = subprocess.run(command, text=True, stdout=subprocess.PIPE, **more)
        print(result.stdout)
        assert result.returncode == status
        report = json.loads(result.stdout)
        assert report["same"] == {0: True, 1: False, 2: None}[status]
        return report

    def first(self, scenario, cause, *options):
        first = self(1, scenario, *options)["first"]
        assert first["cause"] == cause
        return first

    def scripted(self, folder, commands):
        """A copy whose A and B are scripts, named a and b, that run a kernel and the commands."""
        check = copy.copy(self)
        check.programs = [folder / "a", folder / "b"]
        for is_b, script in enumerate(check.programs):
            kernel = f'"{self.programs[is_b]}" gated >/dev/null </dev/null'
            script.write_text(f"#!/bin/bash -e\nis_b={is_b}\n{kernel}\n{commands}\n")
            script.chmod(0o755)
        return check


@pytest.fixture
def emulated(build):
    return Crosscheck(build, [], "emulator")


@pytest.fixture(params=["emulator", "cuda"])
def either(request, build, device):
    """With no GPU, the way that a GPU is traced runs on the stand-in runtime."""
    return Crosscheck(build, device.prefix if request.param == "cuda" else [], request.param)


def test_costs_cover_every_launch_and_change_no_verdict(either):
    plain, report = either(1, "drift"), either(1, "drift", "--costs")
    assert (plain["first"], plain["costs"]) == (report["first"], {"a": [], "b": []})
    assert report["exit_status"] == {"a": 0, "b": 0}
    assert list(report["kernel_files"].values()) == [[str(p.resolve())] for p in either.programs]
    amount = "instructions" if either.has_lines else "seconds"
    for costs in report["costs"].values():
        assert sum(cost["launches"] for cost in costs) == report["launches"]
        assert all(cost[amount] > 0 and cost["kernel"] in report["report"] for cost in costs)


def test_names_the_launch_the_element_and_the_lines(either):
    report = either(1, "drift")
    first = report["first"]
    assert (report["launches"], first["cause"], first["launch"]) == (401, "kernel", 302)
    assert "advance(float*, int)" in first["kernel"]
    element = first["element"]
    assert (element["type"], element["index"], element["ulps"]) == ("float", 37, 1)
    assert (element["differing"], element["count"]) == (3, 256)
    if either.has_lines:
        assert (Path(first["file"]).name, first["line"]) == (SOURCE.name, line_of("stores"))
        assert first["parted"]["line"] == line_of("parts")


def test_follows_a_value_to_the_thread_that_made_it(emulated):
    report = emulated(1, "sum")
    assert report["first"]["line"] == line_of("sums")
    assert report["first"]["parted"]["line"] == line_of("fuses")
    assert "B fuses a multiply with an add" in report["report"]


def test_pointers_padding_and_scratch_raise_no_alarm(either):
    report = either(0, "harmless")
    assert [line["line"] for line in report["set_aside"]] in ([], [3])


def test_managed_memory_counts_if_the_host_reads_it(either, emulated):
    assert either.first("managed", "kernel")["launch"] == 1
    emulated(0, "managed-scratch")


def test_an_asynchronous_copy_is_compared_without_a_wait(either):
    assert either.first("queued", "input")["launch"] == 1
    either(0, "gated", "--timeout", "30")


def test_a_difference_that_does_not_return_is_not_put_down_to_pointers(either, monkeypatch):
    monkeypatch.delenv("MALLOC_PERTURB_", raising=False)
    assert "in the first runs" in either.first("once", "unrepeatable")["summary"]
    assert "differs only in pointers" in either(0, "harmless")["report"]


def test_a_variable_is_named(either):
    element = either.first("variable", "kernel")["element"]
    assert element["buffer"] == "variable (anonymous namespace)::table"
    assert (element["index"], element["a"], element["b"]) == (5, "1", "1.5")


def test_tells_other_inputs_from_another_kernel(either):
    given = either.first("argument", "input")["input"]
    assert (given["buffer"], given["a"], given["b"]) == ("argument 2", "1", "2")
    given = either.first("upload", "input")["input"]
    assert (given["buffer"], given["index"]) == ("the buffer at argument 1", 9)


def test_tells_the_other_causes_apart(either):
    assert either.first("sequence", "sequence")["launch"] == 2
    assert either.first("unrepeatable", "unrepeatable")["launch"] == 1
    assert either.first("host", "output")["summary"] == "line 2 of standard output"
    assert either.first("status", "output")["summary"] == "A exits with 0, and B with 3"
    assert "B crashes with signal 6" in either.first("abort", "crash")["summary"]
    assert "fill" in either.first("overrun", "crash")["kernel"]


def test_sets_a_timing_aside_and_names_it(emulated):
    (aside,) = emulated(0, "timed")["set_aside"]
    assert (aside["where"], aside["line"], aside["text"][:4]) == ("standard output", 3, "took")
    assert aside["fields"] == [aside["text"].removeprefix("took ")]


def test_compares_files_and_leaves_the_folder_as_it_was(emulated, folder, tmp_path):
    Path("log.txt").write_text("before\n")
    report = emulated(0, "files", "--keep", tmp_path / "kept")
    assert [file["path"] for file in report["files"]] == ["log.txt", "result.bin"]
    for side in "AB":
        assert (tmp_path / "kept" / side / "log.txt").read_text() == "before\nran\n"
    Path("result.bin").write_text("mine")
    assert emulated.first("other-files", "output")["summary"] == "result.bin, from byte 3"
    left = {file.name: file.read_text() for file in folder.iterdir()}
    assert left == {"log.txt": "before\n", "result.bin": "mine"}


def test_both_get_the_input(emulated, tmp_path):
    Path("input").write_text("6")
    with Path("input").open() as file:
        for more in ({"input": "6"}, {"input": None, "stdin": file}):
            emulated(0, "echo", "--keep", tmp_path, **more)
            assert (tmp_path / "B.stdout").read_text().endswith("\n7\n")


def test_a_timeout_ends_a_hang(emulated, folder):
    assert "does not end in time" in emulated.first("hang", "crash", "--timeout", "3")["summary"]
    assert not list(folder.iterdir())


def test_no_kernel_is_no_verdict(emulated):
    assert emulated(2, "idle")["report"].startswith("no verdict: no kernel ran")


def test_a_missing_program_is_bad_input(emulated):
    emulated.programs[1] = "./absent"
    result = subprocess.run(emulated.command("host"), input="", text=True, capture_output=True)
    assert result.returncode == 2
    assert "cannot start ./absent" in result.stderr
