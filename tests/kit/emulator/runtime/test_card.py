"""The emulator runs the code that an H100 would, within that card's limits."""

import json
import random
import re
import subprocess
from pathlib import Path

import pytest
from build_folder import SOURCE
from commands import call, need, run, succeeds

pytestmark = [pytest.mark.cuda, pytest.mark.linux]

HERE = Path(__file__).resolve().parent
FATBIN_MAGIC = bytes.fromhex("50ed55ba")


def ran(result):
    return f"cudaSuccess cudaSuccess {result}\n"


@pytest.fixture
def emulate(build):
    def start(*words, status=0, **environment):
        result = run(*build.command, "emulate", "--", *map(str, words), **environment)
        assert result.returncode == status
        return result.stdout

    return start


@pytest.fixture
def scenarios(build):
    if not build.is_on("samebrot_can_emulate"):
        pytest.skip("this build links the static CUDA runtime")
    return build.folder / HERE.relative_to(SOURCE) / "runtime_card_scenarios"


@pytest.fixture
def nvcc(build):
    """Builds the scenarios. A pair is what to compile from, and what to keep."""
    toolkit = build.toolkit

    def build_with(*options):
        flags = [
            option
            if isinstance(option, str)
            else "-gencode=arch=compute_{},code={}".format(*option)
            for option in options
        ]
        runtime = ["-cudart=shared", f"-Xlinker=-rpath={toolkit}/lib64:{toolkit}/lib"]
        source = HERE / "card_scenarios.cu"
        return call(toolkit / "bin/nvcc", *runtime, *flags, "-lineinfo", source, "-o", "program")

    return build_with


def test_the_default_architectures_give_the_cards_code(emulate, scenarios):
    assert emulate(scenarios, "architecture") == ran(900)


@pytest.mark.thorough
@pytest.mark.project
@pytest.mark.parametrize(
    ("codes", "architecture"),
    [
        ([(80, "compute_80"), (75, "compute_75")], 800),
        ([(90, "compute_90"), (80, "sm_90"), (80, "compute_80")], 800),
        ([(90, "[sm_90,compute_90]"), ("90a", "compute_90a")], 900),
        (["-arch=sm_90a"], 901),
    ],
)
def test_the_code_is_chosen_as_the_driver_does(emulate, nvcc, codes, architecture):
    nvcc(*codes)
    assert emulate("./program", "architecture") == ran(architecture)


@pytest.mark.project
@pytest.mark.parametrize(
    ("codes", "missing"),
    [
        ([(90, "sm_90"), (80, "compute_80")], "90"),
        ([("90a", "sm_90a"), (90, "compute_90")], "90a"),
        (["-rdc=true", (90, "sm_90"), (80, "compute_80")], "90"),
    ],
)
def test_other_code_does_not_stand_in_for_the_cards(emulate, nvcc, codes, missing):
    nvcc(*codes)
    assert f"code=[sm_{missing},compute_{missing}]" in emulate(
        "./program", "architecture", status=2
    )


@pytest.mark.project
def test_a_program_with_nothing_for_the_card_gets_its_error(emulate, nvcc):
    nvcc((80, "sm_80"))
    output = emulate("./program", "architecture")
    assert output.count("built for sm_80") == output.count("or -arch=sm_90") == 1
    assert output.endswith(2 * "cudaErrorNoKernelImageForDevice " + "0\n")


@pytest.mark.project
@pytest.mark.parametrize("linking", [[], ["-rdc=true"]])
def test_ptx_alone_has_the_limits_of_its_machine_code(emulate, nvcc, linking):
    def answers():
        scenarios = ["registers 1024", "registers 384", "recurse 5 1024", "recurse 9 1024", "frame"]
        return [emulate("./program", *words.split()).splitlines()[-1] for words in scenarios]

    listing = nvcc(*linking, (80, "[sm_90,compute_80]"), "--resource-usage")
    registers = max(map(int, re.findall(r"(?i)used (\d+) registers", listing)))
    expected = [
        f"{registers} cudaErrorLaunchOutOfResources cudaSuccess 0",
        f"{registers} cudaSuccess cudaSuccess 0",
        "cudaSuccess cudaSuccess 15",
        "cudaSuccess cudaErrorIllegalAddress 0",
        "cudaErrorMemoryAllocation cudaSuccess 0",
    ]
    assert answers() == expected
    nvcc(*linking, "-arch=sm_80")
    assert answers() == expected


def test_recursion_ends_at_the_limit_of_the_stack(emulate, scenarios):
    assert emulate(scenarios, "recurse", 200, 65536) == ran(20100)
    output = emulate(scenarios, "recurse", 200, 1024)
    assert "overflows its stack of 1024 bytes" in output
    assert output.endswith("cudaSuccess cudaErrorIllegalAddress 0\n")


def test_a_launch_needs_a_stack_for_every_thread_of_the_card(emulate, scenarios):
    assert emulate(scenarios, "frame") == "cudaErrorMemoryAllocation cudaSuccess 0\n"


def test_only_blocks_that_fit_on_the_card_can_meet(emulate, scenarios):
    assert emulate(scenarios, "meet", 264, 1024) == ran(264)
    assert "holds 264 of these 265 blocks" in emulate(scenarios, "meet", 265, 1024, status=1)


def test_a_damaged_fatbin_never_crashes(build, scenarios):
    program = scenarios.read_bytes()
    starts = [match.start() for match in re.finditer(FATBIN_MAGIC + b"\1\0\x10\0", program)]
    generator = random.Random(4)
    copy = Path("damaged")
    copy.touch(0o755)

    def status_with(places):
        """Flips bits at these distances from the start of each fatbin."""
        damaged = bytearray(program)
        for start in starts:
            for place in places(start):
                damaged[start + place] ^= generator.randrange(1, 256)
        copy.write_bytes(damaged)
        command = [*build.command, "emulate", "--", "./damaged", "architecture"]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        assert done.returncode in (0, 2, 3)
        assert done.stdout == ran(900) or done.stderr.startswith("samebrot: ")
        return done.returncode

    def anywhere(start):
        size = int.from_bytes(program[start + 8 : start + 16], "little")
        return generator.sample(range(size), size // 4000)

    # Each byte of the fatbin's header, and of its first image's.
    statuses = [status_with(lambda _, place=place: [place]) for place in range(96)]
    assert 2 in [status_with(anywhere) for _ in range(40)]
    size_of_images = statuses[8:16]
    assert size_of_images == [2] * 8


@pytest.mark.thorough
@pytest.mark.project
@pytest.mark.usefixtures("build_tools")
@pytest.mark.parametrize("toolchain", ["nvcc", "clang-cuda"])
def test_traceable_embeds_what_the_card_would_run(toolchain):
    if toolchain != "nvcc":
        need("clang++-22")
    wanted = {
        "90-real": "90",
        "90a-real;80": "90a",
        "75-real;80-real": "80",
        "75;80-real": "75",
        "100": "90",
        "all-major": "90",
    }
    if toolchain == "nvcc":
        wanted["80 -gencode=arch=compute_90a,code=sm_90a"] = "90a"
    project = ["cmake_minimum_required(VERSION 3.25)", "project(card CUDA)"]
    for index, choice in enumerate(wanted):
        architectures, _, flag = choice.partition(" ")
        project += [
            f'add_library(t{index} OBJECT "{HERE}/card_scenarios.cu")',
            f'set_property(TARGET t{index} PROPERTY CUDA_ARCHITECTURES "{architectures}")',
            f"target_compile_options(t{index} PRIVATE {flag})",
        ]
    Path("CMakeLists.txt").write_text("\n".join(project))
    options = ["-DSAMEBROT_TRACEABLE=ON", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
    file = SOURCE / f"toolchains/{toolchain}.cmake"
    succeeds(run("cmake", "-B", "build", "-G", "Ninja", "--toolchain", file, *options))
    entries = json.loads(Path("build/compile_commands.json").read_text())
    for index, number in enumerate(wanted.values()):
        command = next(e["command"] for e in entries if f"/t{index}.dir/" in e["command"])
        if toolchain == "nvcc":
            assert re.search(rf"arch=compute_{number},code=\[?compute_{number}\b", command)
        else:
            assert re.search(rf"--cuda-gpu-arch=sm_{number}\b", command)
            assert not re.search(rf"--no-cuda-include-ptx=sm_{number}\b", command)
