"""Whether crosscheck's verdict on device memory is true, on two builds of device_memory.cu."""

import os
from functools import partial
from pathlib import Path
from shutil import copy

import pytest
from commands import call, run
from test_scenarios import Crosscheck

pytestmark = [pytest.mark.cuda, pytest.mark.linux]


crosscheck_on = partial(Crosscheck, source="device_memory")


@pytest.fixture(autouse=True)
def unperturbed(monkeypatch):
    monkeypatch.delenv("MALLOC_PERTURB_", raising=False)


@pytest.fixture
def emulated(build):
    return crosscheck_on(build, [], "emulator")


@pytest.fixture(params=["emulator", "cuda"])
def either(request, build, device):
    return crosscheck_on(build, device.prefix if request.param == "cuda" else [], request.param)


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("scenario", "launch"),
    [
        ("copy-to-managed", 1),
        ("peer-copy", 1),
        ("mapped-by-variable", 1),
        ("mapped-by-buffer", 1),
        ("mapped-by-managed", 1),
        ("loaded-by-a-thread", 1),
        ("loaded-beside-a-thread", 1),
        ("made-by-a-thread", 1),
        ("registered", 1),
        ("symbol-address", 1),
        ("large", 3),
        ("late", 1099),
        ("queried", 2),
        ("called-back", 2),
        ("polled", 2),
        ("polled-managed", 2),
        ("polled-in-a-crowd", 1),
        ("prefetched-back", 1),
        ("set-in-2d", 1),
        ("called-back-and-prefetched", 1),
        ("copied-late", 1),
        ("copied-on", 1),
        ("system-call", 1),
        ("fwrite", 1),
        ("at-exit", 1),
        ("no-exit-handlers", 1),
        ("swapped", 1),
        ("swapped-threads", 1),
    ],
)
def test_every_way_to_a_result_is_compared(either, scenario, launch):
    first = either.first(scenario, "kernel")
    assert (first["launch"], first["element"]["a"]) == (launch, "1")


def test_so_is_a_managed_variable(either):
    if b"differ_in_variable" not in either.programs[0].read_bytes():
        pytest.skip("clang has no __managed__")
    assert "shared_values" in either.first("managed-variable", "kernel")["element"]["buffer"]


@pytest.mark.parametrize("scenario", ["graph-pinned", "graph-pageable", "graph-host-node"])
def test_so_is_what_a_graph_brings(either, scenario):
    assert either.first(scenario, "kernel")["launch"] == 1


def test_so_is_what_it_brings_from_memory_of_its_own(either):
    assert either(1, "graph-memory")["first"]["cause"] in {"kernel", "output"}


def test_in_the_emulator_each_node_is_a_launch(emulated):
    first = emulated.first("graph-memory", "kernel")
    assert (first["launch"], first["element"]["a"]) == (2, "1")
    assert "differ" in first["kernel"]


@pytest.mark.parametrize("scenario", ["array-2d", "array-3d"])
def test_so_is_what_goes_through_an_array(either, scenario):
    assert either.first(scenario, "kernel")["launch"] == 1


@pytest.mark.parametrize(
    "scenario", ["cublas-number", "cublas-mapped", "cublas-managed", "cublas-overwritten"]
)
def test_so_is_what_cublas_returns(either, device, scenario):
    if not either.has_lines:
        if device.prefix:
            pytest.skip("it needs a GPU")
        if run(either.programs[0], scenario).returncode == 77:
            pytest.skip("the toolkit has no cuBLAS")
    assert either.first(scenario, "kernel")["launch"] == 1


def test_other_settings_of_cublas_get_no_verdict(emulated):
    assert "only A calls cublasSasum_v2 with math mode 0" in emulated(2, "math-modes")["report"]


def test_a_reset_of_one_gpu_hides_no_result_of_another(emulated):
    assert emulated.first("other-gpu-reset", "kernel", "--gpus=2")["launch"] == 1


@pytest.fixture(params=["emulator", "cuda"])
def driver(request, build, device):
    prefix = device.prefix if request.param == "cuda" else []
    return Crosscheck(build, prefix, request.param, "driver")


@pytest.mark.parametrize(
    "way",
    [
        "copy",
        "packed",
        "looked-up",
        "dlsym",
        "dlsym-and-look-up",
        "managed",
        "rows",
        "variable",
        "virtual",
        "pinned",
    ],
)
def test_so_is_what_the_driver_brings(driver, way):
    first = driver.first(way, "kernel")
    assert (first["launch"], first["kernel"], first["element"]["index"]) == (2, "differ", 5)


def test_a_variable_that_is_looked_up_late_is_never_the_same(driver):
    driver(1, "late-variable")
    assert "only after a launch" in driver(2, "late-managed")["report"]


def test_the_drivers_equal_results_are_the_same(driver):
    assert driver(0, "same")["launches"] == 2


def test_a_kernel_may_wait_for_the_host(either, device):
    assert either(0, "hand-over", "--timeout=60")["launches"] == 40
    if either.has_lines:
        assert either.first("hand-over-differs", "kernel")["launch"] == 21
    elif not device.emulated:
        assert "waits for the host" in either(2, "hand-over-differs", timeout=120)["report"]


def test_work_that_runs_after_its_call_is_compared(emulated):
    assert emulated.first("held-up", "kernel")["launch"] == 1
    assert emulated(0, "held-up-alike")["launches"] == 2


@pytest.mark.thorough
def test_a_slow_host_function_does_not_change_the_order(emulated):
    assert "note" not in emulated(0, "slow-in-one-build")["report"]
    first = emulated.first("slow-and-differs", "kernel")
    assert first["launch"] == 2
    assert "differ(" in first["kernel"]
    assert emulated.first("slow-and-other-kernel", "sequence")["launch"] == 3


def test_a_long_loop_in_a_graph_is_examined_to_its_end(emulated):
    assert emulated.first("graph-loop", "kernel")["launch"] == 16_400


@pytest.mark.parametrize("register", ["clock64", "globaltimer", "smid", "warpid"])
def test_a_result_that_says_when_or_where_it_ran_gives_no_verdict(emulated, register):
    assert f"look at %{register} at " in emulated(2, register)["report"]


@pytest.mark.parametrize("scenario", ["coin", "between-launches"])
def test_so_does_one_that_keeps_little_of_the_clock(emulated, scenario):
    assert "look at %clock64 at " in emulated(2, scenario)["report"]


def test_launches_are_paired_again_once_a_wait_is_over(emulated):
    assert emulated.first("other-kernel-after-a-wait", "sequence")["launch"] == 3


def test_a_kernel_that_only_waits_for_the_clock_is_the_same(emulated):
    emulated(0, "delay")


def test_a_kernel_that_waits_hides_no_later_race_of_atomics(emulated):
    assert (
        "atomics in another order" in emulated.first("race-after-a-wait", "unrepeatable")["summary"]
    )


@pytest.mark.parametrize("scenario", ["conversation", "conversation-cut-short"])
def test_results_that_the_host_takes_and_clears_while_the_kernel_runs_count(emulated, scenario):
    assert "waits for the host" in emulated(2, scenario)["report"]
    emulated(0, f"{scenario}-alike")


@pytest.mark.parametrize("scenario", ["taken-early", "taken-early-by-a-thread"])
def test_so_do_those_of_a_kernel_that_never_waits(emulated, scenario):
    # It is 1 if the host was too slow to clear the value in time.
    assert run(*emulated.command(scenario)).returncode in {1, 2}


def test_pointers_differ_by_their_offsets_alone(either):
    either(0, "same-offset")
    assert either.first("other-offset", "input")["input"]["buffer"] == "argument 3"


@pytest.mark.parametrize("scenario", ["either-order", "garbage", "overwritten", "host-written"])
def test_what_is_no_result_raises_no_alarm(either, scenario):
    either(0, scenario)


@pytest.mark.parametrize(
    "scenario",
    ["managed-scratch", "mapped-scratch", "mapped-scratch-set", "scratch-beside-results"],
)
def test_nor_does_memory_that_the_host_could_read_and_does_not(either, scenario):
    assert "did not read" in either(0, scenario)["report"]


def test_a_read_that_could_go_unnoticed_gives_no_verdict(either):
    assert "whether the host reads" in either(2, "scratch-beside-a-thread")["report"]


@pytest.mark.parametrize("scenario", ["polled-by-a-thread", "swaps-polled-by-a-thread"])
def test_a_read_during_the_launch_is_not_taken_for_none(either, scenario):
    # A thread that is slow to read is seen to.
    result = run(*either.command(scenario))
    assert "whether the host reads" in result.stdout or "unequal outputs" in result.stdout


def test_a_write_during_the_launch_is_not_taken_for_the_kernels(either):
    result = run(*either.command("filled-by-a-thread"))
    assert result.returncode == 0 or "a kernel or a thread of the host" in result.stdout


@pytest.mark.needs("g++")
def test_so_does_what_a_closed_library_hides(build, device):
    call("g++", "-shared", "-xc++", os.devnull, "-o", "libcufft.so")
    check = crosscheck_on(build, device.prefix, "cuda")
    assert "whether the host reads" in check(2, "managed-scratch")["report"]
    assert "the host or a closed library" in check(2, "host-written")["report"]
    assert check.first("late", "kernel")["launch"] == 1099


@pytest.mark.parametrize("scenario", ["once-managed", "once-large", "once-beside-pointers"])
def test_a_difference_that_does_not_come_back_is_unrepeatable(either, scenario):
    assert "in the first runs" in either.first(scenario, "unrepeatable")["summary"]


@pytest.mark.parametrize("scenario", ["threads", "threads-managed", "pool"])
def test_the_turns_that_threads_take_do_not_count(either, scenario):
    for _ in range(3):
        either(0, scenario)


def test_a_launch_is_found_within_its_thread(either):
    first = either.first("threads-differ", "kernel")
    assert first["summary"].startswith("launch 14 of thread 3, ")
    assert (first["parted"] is not None) == either.has_lines


def test_a_folder_named_like_cudas_libraries_hides_no_thread(emulated):
    Path("libcudacxx").mkdir()
    emulated.programs = [copy(program, "libcudacxx") for program in emulated.programs]
    assert emulated.first("posix-thread", "kernel")["summary"].startswith("launch 1 of thread 1, ")


def test_launches_that_fail_give_no_verdict(either):
    report = either(2, "too-wide")
    assert report["launches"] == 0
    assert "no kernel ran in either build: launch 1" in report["report"]
    assert "no kernel ran in either" in either(2, "too-wide-abort")["report"]
    assert "no kernel ran in B" in either(2, "too-wide-in-b")["report"]


def test_so_does_host_memory_that_a_gpu_could_write_unseen(build, device):
    report = crosscheck_on(build, device.prefix, "cuda")(2, "pageable")
    assert "has not pinned" in report["report"]


def test_a_hidden_device_gives_no_verdict(emulated, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert "fails with cudaErrorNoDevice" in emulated(2, "swapped")["report"]


@pytest.mark.parametrize("scenario", ["assert", "assert-abort", "fault"])
def test_a_kernel_that_fails_in_both_gives_no_verdict(either, scenario):
    assert "a kernel fails in both builds" in either(2, scenario)["report"]


def test_even_if_the_program_never_asks(emulated):
    assert "cudaErrorAssert" in emulated(2, "assert-unheard")["report"]
