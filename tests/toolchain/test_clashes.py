"""Known clashes between CUDA and its surroundings: provoked, then fixed by a toolchain file."""

from pathlib import Path

import pytest
from commands import need, run, succeeds
from fatbin import device_code
from toolchain_files import (
    HERE,
    cmake_for_windows,
    configure,
    toolkit,
)

pytestmark = pytest.mark.project

LAUNCH = HERE / "program/launch.cu"


def build_program(toolchain: str, *options: str, cmake: str = "cmake") -> None:
    succeeds(configure(toolchain, *options, project="program", cmake=cmake, CUDAARCHS="75"))
    succeeds(run(cmake, "--build", "build"))


def test_new_glibc_with_nvcc():
    nvcc = toolkit() / "bin/nvcc"
    glibc = f"-I{HERE / 'new_glibc'}"
    plain = run(nvcc, glibc, "-c", LAUNCH)
    if plain.returncode == 0:
        pytest.skip("this toolkit knows the new glibc")
    assert "exception specification is incompatible" in plain.stdout
    build_program("nvcc", f'-DCMAKE_CUDA_FLAGS="{glibc}"')
    succeeds(run("build/program"), "launch status")


@pytest.mark.slow
def test_debug_information_with_clang_19_and_cuda_12():
    clang, root = need("clang++-19"), toolkit("12")
    flags = [f"--cuda-path={root}", f"-isystem{root}/include", "--cuda-gpu-arch=sm_75", "-g"]
    flags.append("-fno-crash-diagnostics")
    assert "Parsing error near '.'" in run(clang, *flags, "-c", LAUNCH).stdout
    choices = ["-DCMAKE_CUDA_COMPILER=clang++-19", f"-DCUDAToolkit_ROOT={root}"]
    build_program("clang-cuda", *choices, "-DCMAKE_BUILD_TYPE=Debug")
    succeeds(run("build/program"), "CUDA 12")


@pytest.mark.slow
def test_clang_embeds_ptx_for_later_cards():
    need("clang++-22")
    options = [f"-DCUDAToolkit_ROOT={toolkit('13')}", "-DCMAKE_CUDA_ARCHITECTURES=75-real;90"]
    # CMake 4.5 changed its flags. The user's own must not displace the toolchain file's.
    for cmake in {"cmake", cmake_for_windows()}:
        build_program("clang-cuda", *options, "-DCMAKE_CUDA_FLAGS=-O1", cmake=cmake)
        names = sorted(name for name, _ in device_code(Path("build/program")))
        assert names == ["ptx-90", "sass-75", "sass-90"], names
