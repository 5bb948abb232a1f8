"""The toolchain files against real mismatches: each stops with its fix, or picks what suits."""

import os
import shutil
from pathlib import Path

import pytest
from build_folder import cached
from commands import fails, need, run, succeeds
from toolchain_files import (
    cmake_for_windows,
    cmake_release,
    configure,
    script,
    toolkit,
)

pytestmark = pytest.mark.project


def cuda_13() -> str:
    return f"-DCUDAToolkit_ROOT={toolkit('13')}"


def first_on_path(name: str, program: str) -> str:
    """A PATH on which `name` is that program."""
    return f"{script(Path('first') / name, f'exec {program} $@').parent}:{os.environ['PATH']}"


def test_refuses_clang_14_with_cuda_13():
    result = configure("clang-cuda", cuda_13(), f"-DCMAKE_CUDA_COMPILER={need('clang++-14')}")
    fails(result, "Found:  clang 14", "Needed: clang 22 or later", "apt install clang-22")


def test_refuses_clang_19_with_cuda_13():
    result = configure("clang-cuda", cuda_13(), CUDACXX=need("clang++-19"))
    fails(result, "Found:  clang 19", "Needed: clang 22 or later", "apt install clang-22")


def test_keeps_clang_19_with_cuda_12():
    clang = need("clang++-19")
    options = [f"-DCUDAToolkit_ROOT={toolkit('12')}", f"-DCMAKE_CUDA_COMPILER={clang}"]
    succeeds(configure("clang-cuda", *options))
    assert cached("CMAKE_CUDA_COMPILER") == cached("CMAKE_CXX_COMPILER") == clang
    assert cached("CMAKE_CUDA_ARCHITECTURES") == "75-real;80-real;90"


def test_passes_over_an_old_default_clang():
    need("clang++-22")
    path = first_on_path("clang++", need("clang++-19"))
    succeeds(configure("clang-cuda", cuda_13(), PATH=path), "picked clang 2")
    assert "first" not in cached("CMAKE_CUDA_COMPILER")


def test_refuses_the_other_compiler():
    nvcc = toolkit() / "bin/nvcc"
    fails(configure("clang-cuda", f"-DCMAKE_CUDA_COMPILER={nvcc}"), "is not clang")
    fails(configure("nvcc", CUDACXX=need("g++")), "is not nvcc", "clang-cuda.cmake")


def test_refuses_a_compiler_that_is_not_there():
    toolkit()
    fails(configure("nvcc", "-DCMAKE_CUDA_HOST_COMPILER=g++-0"), "not installed", "g++-0")


def test_reports_a_missing_linker_wrapper():
    # clang looks for its helpers beside itself, and then on PATH.
    clang = Path("bin/clang++").absolute()
    clang.parent.mkdir()
    shutil.copy(need("clang++-22"), clang)
    libraries = Path(need("clang++-22")).resolve().parents[1] / "lib"
    Path("lib").symlink_to(libraries)
    for program in ("ninja", "uname", "gcc"):
        (clang.parent / program).symlink_to(need(program))
    options = [cuda_13(), f"-DCMAKE_CUDA_COMPILER={clang}"]
    fails(configure("clang-cuda", *options, PATH=str(clang.parent)), "apt install clang-tools-22")


def test_refuses_clang_22_as_host():
    host = f"-DCMAKE_CUDA_HOST_COMPILER={need('clang++-22')}"
    root = f"-DCUDAToolkit_ROOT={toolkit('13.0')}"
    fails(
        configure("nvcc", root, host),
        "Found:  clang 22",
        "Needed: clang 20 or older",
        "host_config.h",
        "-DCMAKE_CUDA_HOST_COMPILER=clang++-20",
    )
    succeeds(configure("nvcc", root, host, "-DCMAKE_CUDA_FLAGS=-allow-unsupported-compiler"))


def test_takes_host_limits_from_each_toolkit():
    host = f"-DCMAKE_CUDA_HOST_COMPILER={need('clang++-19')}"
    succeeds(configure("nvcc", cuda_13(), host))
    fails(configure("nvcc", f"-DCUDAToolkit_ROOT={toolkit('12.4')}", host), "clang 17 or older")


def test_passes_over_a_gcc_that_is_too_new():
    toolkit()
    gcc = script(Path("first/g++"), "echo '#define __GNUC__ 99'")
    fails(configure("nvcc", CUDAHOSTCXX=str(gcc)), "Found:  GCC 99", "apt install g++-")
    succeeds(configure("nvcc", PATH=f"{gcc.parent}:{os.environ['PATH']}"), "as nvcc's host")
    assert "first" not in cached("CMAKE_CUDA_HOST_COMPILER")
    assert cached("CMAKE_CXX_COMPILER") == cached("CMAKE_CUDA_HOST_COMPILER")


def test_covers_turing_to_blackwell():
    succeeds(configure("nvcc", cuda_13()))
    assert cached("CMAKE_CUDA_ARCHITECTURES") == "75-real;80-real;90;100-real;120"


def test_refuses_sm_50_with_cuda_13():
    need("clang++-22")
    root = cuda_13()
    fix = '"-DCMAKE_CUDA_ARCHITECTURES=75-real;80-real;90;100-real;120"'
    fails(configure("nvcc", root, "-DCMAKE_CUDA_ARCHITECTURES=80;50"), '"50"', "75, 80", fix)
    fails(configure("clang-cuda", root, CUDAARCHS="50-real"), '"50-real"', fix)
    fails(configure("nvcc", root, "-DCMAKE_CUDA_ARCHITECTURES=sm_80"), '"sm_80"')


@pytest.mark.parametrize("chosen", ["86", "80-virtual;90a-real", "all-major"])
def test_keeps_chosen_architectures(chosen):
    toolkit()
    succeeds(configure("nvcc", f"-DCMAKE_CUDA_ARCHITECTURES={chosen}"))
    assert cached("CMAKE_CUDA_ARCHITECTURES") == chosen


def test_all_major_is_what_clang_and_the_toolkit_know():
    need("clang++-22")
    succeeds(configure("clang-cuda", cuda_13(), "-DCMAKE_CUDA_ARCHITECTURES=all-major"))


def test_refuses_native_without_a_gpu():
    toolkit()
    result = configure("nvcc", "-DCMAKE_CUDA_ARCHITECTURES=native", CUDA_VISIBLE_DEVICES="")
    fails(result, "needs a GPU", "-DCMAKE_CUDA_ARCHITECTURES=75-real;80")


def test_refuses_an_old_cmake_for_windows():
    installed = filter(None, (shutil.which("cmake", path=folder) for folder in os.get_exec_path()))
    oldest = min(installed, key=cmake_release)
    if cmake_release(oldest) >= (3, 29):
        pytest.skip("every CMake here is new enough")
    fails(configure("clang-cuda-mingw", cmake=oldest), "CMake 3.29 or later", "pipx install cmake")


def test_reports_a_missing_windows_runtime():
    need("clang++-22")
    need("x86_64-w64-mingw32-g++")
    result = configure("clang-cuda-mingw", cuda_13(), cmake=cmake_for_windows(), SAMEBROT_CACHE=".")
    fails(result, "no cudart64_13.dll", "nvidia-cuda-runtime==13.")


def test_finds_a_toolkit_that_is_not_on_path():
    root = toolkit()
    folders = os.environ["PATH"].split(":")
    path = ":".join(folder for folder in folders if not Path(folder, "nvcc").exists())
    if not shutil.which("g++", path=path):
        pytest.skip("nvcc shares its folder with g++")
    succeeds(configure("nvcc", PATH=path, CUDA_PATH="", CUDA_HOME=""), "picked CUDA")
    succeeds(run(cached("CMAKE_CUDA_COMPILER"), "--version"), "Cuda compilation tools")
    succeeds(configure("nvcc", PATH=path, CUDA_HOME=str(root)), f"in {root}")


def test_reports_a_missing_toolkit():
    fails(configure("nvcc", "-DSAMEBROT_CUDA_VERSION=3"), "a CUDA 3 toolkit", "ci/setup cuda")
    fails(configure("clang-cuda", "-DCUDAToolkit_ROOT=/nowhere"), "no bin/nvcc in /nowhere")


def test_follows_cuda_path():
    need("clang++-19")
    root = toolkit("12")
    succeeds(configure("clang-cuda", f'-DCMAKE_CUDA_FLAGS=--cuda-path="{root}"'))
    assert cached("CUDAToolkit_ROOT") == str(root)
