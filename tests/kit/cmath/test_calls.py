"""Every call has with the kit the type that it had without, and the value of the kit's function.

cmath_accuracy holds those functions to their bounds.
"""

import re
import shlex
from pathlib import Path

import calls
import pytest
from build_folder import SOURCE
from commands import call, need

pytestmark = [pytest.mark.linux, pytest.mark.project]

FLAGS = ["-std=c++17", "-w", f"-I{SOURCE / 'include'}", f"-I{Path(__file__).parent}"]


def compare(without, with_kit):
    for label, (kind, matches) in with_kit.items():
        assert matches in (calls.STEPS, calls.NOT_RUN), label
        if calls.is_added_by_kit(label):
            continue
        # clang's own gives a float, where C++ and nvcc give a double.
        if label.startswith("device") and label.replace("pow)", "pow").endswith("pow(float, int)"):
            assert kind == "double"
        else:
            assert kind == without[label][0], label
    assert sum(matches == calls.STEPS for _, matches in with_kit.values()) > 80


def check_cxx(compiler, header, everything):
    Path("calls.cpp").write_text(calls.program(header, cuda=False, everything=everything))

    def outcomes(*flags):
        call(need(compiler), *FLAGS, *flags, "calls.cpp")
        return calls.outcomes(call("./a.out"))

    kit = ["-ffp-contract=off", "-include", "samebrot/cmath.hpp"]
    without = outcomes("-DWITH_KIT=false")
    if compiler.startswith("clang"):
        # An enumerator makes a call ambiguous. With the kit, clang takes it for a double.
        for label, (kind, _) in without.items():
            if kind == "no such call" and re.search(r"\(Whole(, (Whole|int\*?|long))*\)$", label):
                without[label] = without[label.replace("Whole", "double")]
    compare(without, outcomes("-DWITH_KIT=true", *kit))


def check_cuda(compiler, build, device, everything):
    Path("calls.cu").write_text(calls.program("cmath", cuda=True, everything=everything))

    def outcomes(*flags):
        call(*compiler, *FLAGS, "-arch=compute_75", *flags, "calls.cu")
        return calls.outcomes(call(*device.command("./a.out")))

    kit = shlex.split(call(*build.command, "flags"))
    plain = ["--expt-relaxed-constexpr", *kit[kit.index("-cudart") :]]
    compare(outcomes("-DWITH_KIT=false", *plain), outcomes("-DWITH_KIT=true", *kit))


@pytest.mark.thorough
@pytest.mark.cuda
@pytest.mark.parametrize("cuda_compiler", ["nvcc"], indirect=True)
def test_usual_calls(cuda_compiler, build, device):
    check_cuda(cuda_compiler, build, device, everything=False)


@pytest.mark.slow
@pytest.mark.cuda
def test_all_calls_in_cuda(cuda_compiler, build, device):
    check_cuda(cuda_compiler, build, device, everything=True)


@pytest.mark.slow
@pytest.mark.parametrize(("compiler", "header"), [("g++", "cmath"), ("clang++-22", "math.h")])
def test_all_calls_in_cxx(compiler, header):
    check_cxx(compiler, header, everything=True)
