"""What the toolchain files say and pick when Windows' own CMake reads them."""

import shutil
from pathlib import Path

import pytest
from build_folder import SOURCE
from commands import Result, call, fails, succeeds
from windows import CLANG64, CMAKE, CUDA, DRIVE, LLVM, UCRT64, only_on_path, typed, windows_path

KERNEL = "#include <cmath>\n__global__ void k(double* x) { *x = sqrt(*x); }\n"
NO_PROGRAMS = 'set(ENV{ProgramFiles} "C:/nothing")'
SAYS_FLAGS = 'message("${CMAKE_CUDA_FLAGS_INIT}\\n${CMAKE_EXE_LINKER_FLAGS_INIT}")'


def read_toolchain(name: str, before: str = "", after: str = "", path: str = UCRT64) -> Result:
    """As a script, which is quicker than a project by the probing of the compilers."""
    Path("script.cmake").write_text(f"{before}\ninclude(../toolchains/{name}.cmake)\n{after}\n")
    return typed(only_on_path(CMAKE, path), "cmake", "-P", "script.cmake")


def refused(result: Result, *phrases: str) -> None:
    output = fails(result, *phrases)
    assert not any(word in output for word in ("apt", "sudo", "ci/setup", "/usr/", ";"))


def test_the_clash_is_back_without_the_shim():
    Path("a.cu").write_text(KERNEL)
    command = ["clang++", f"--cuda-path={CUDA}", "--cuda-gpu-arch=sm_90", "-O2", "-w", "-c", "a.cu"]
    fails(typed(*command), "math_functions.hpp", "error: redefinition of '__isnan'")
    succeeds(typed(*command, "-I../toolchains/shims/mingw"))


def test_a_clang_for_mingw_gets_the_shim_and_the_dll():
    result = read_toolchain("clang-cuda", after=SAYS_FLAGS)
    succeeds(result, "shims/mingw", "-femulated-tls", "-static")
    assert Path("cudart64_13.dll").exists()


def test_no_toolkit():
    result = read_toolchain("clang-cuda", f"{NO_PROGRAMS}\nunset(ENV{{CUDA_PATH}})")
    refused(result, "winget install Nvidia.CUDA")


def test_no_clang():
    result = read_toolchain("clang-cuda", NO_PROGRAMS, path="")
    refused(result, "winget install LLVM.LLVM", "pacman -S mingw-w64-ucrt-x86_64-clang")


def test_no_visual_studio_for_llvms_clang():
    result = read_toolchain("clang-cuda", path=LLVM)
    refused(result, "x86_64-pc-windows-msvc", "Microsoft.VisualStudio.2022.BuildTools", "MSYS2")


def test_no_cl_for_nvcc():
    refused(read_toolchain("nvcc"), "cl.exe", "x64 Native Tools", "winget install Microsoft")


def test_a_prompt_for_x86():
    refused(read_toolchain("nvcc", "set(ENV{VSCMD_ARG_TGT_ARCH} x86)"), "x64 Native Tools")


def test_no_generator_named():
    Path("CMakeLists.txt").write_text("cmake_minimum_required(VERSION 3.25)\nproject(a NONE)\n")
    toolchain = windows_path("../toolchains/clang-cuda.cmake")
    refused(typed("cmake", "-B", "build", "--toolchain", toolchain), "NMake", "-G Ninja")


@pytest.mark.slow
def test_mingw_toolchain_file_is_no_cross_build():
    says = 'message("system=${CMAKE_SYSTEM_NAME}. ${SAMEBROT_CUDART_DLL} ${CMAKE_CUDA_FLAGS_INIT}")'
    output = succeeds(read_toolchain("clang-cuda-mingw", after=says), "system=.", "shims/mingw")
    assert f"{CUDA}/bin/x64/cudart64_13.dll" in output
    assert Path("CMakeFiles/cuda-runtime/libcudadevrt.a").read_bytes() == b"!<arch>\n"


@pytest.mark.slow
def test_toolkit_laid_out_as_its_wheels():
    toolkit = DRIVE / CUDA.removeprefix("C:/")
    shutil.copytree(toolkit, "cu13", copy_function=lambda source, to: Path(to).hardlink_to(source))
    choice = f'set(CUDAToolkit_ROOT "{windows_path("cu13")}")'
    Path("cu13/bin/x64").rename("cu13/bin/x86_64")
    says = 'message("${SAMEBROT_CUDART_DLL}")'
    succeeds(read_toolchain("clang-cuda", choice, says), "cu13/bin/x86_64/cudart64_13.dll")
    shutil.rmtree("cu13/bin/x86_64")
    refused(read_toolchain("clang-cuda", choice), "no cudart64_13.dll", "NVIDIA's installer")


@pytest.mark.slow
def test_clang64_compiles_with_libcxx():
    output = succeeds(read_toolchain("clang-cuda", after=SAYS_FLAGS, path=CLANG64), "shims/mingw")
    assert "-femulated-tls" not in output
    Path("flags").write_text(output.splitlines()[-2], encoding="utf-8")
    Path("a.cu").write_text(
        f"#include <windows.h>\n#include <complex>\n{KERNEL}int v = _LIBCPP_VERSION;"
    )
    options = [f"--cuda-path={CUDA}", "--cuda-gpu-arch=sm_90", "-O2", "-c", "a.cu"]
    succeeds(typed(only_on_path(CLANG64), "clang++", "@flags", *options))


@pytest.mark.slow
def test_a_clang_for_msvc_gets_nothing_of_mingws():
    """A developer prompt names Visual Studio's headers in INCLUDE. An empty one stands in."""
    Path("cstdlib").touch()
    prompt = f'set(ENV{{INCLUDE}} "{windows_path(".")}")'
    result = read_toolchain("clang-cuda", prompt, SAYS_FLAGS, f"{LLVM};{UCRT64}")
    output = succeeds(result, "shims/clang")
    assert not any(word in output for word in ("shims/mingw", "-static", "picked the MinGW"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("version", "is_admitted"), [("19.44.35207", True), ("19.50.35717", False)]
)
def test_nvcc_takes_the_prompts_cl(version, is_admitted):
    """The stand-in for cl.exe only prints its banner."""
    Path("cl.c").write_text(f'#include <stdio.h>\nint main(void) {{ puts("Version {version}"); }}')
    call("x86_64-w64-mingw32-gcc", "cl.c", "-o", "cl.exe")
    says = 'message("host=${CMAKE_CUDA_HOST_COMPILER}")'
    result = read_toolchain("nvcc", after=says, path=f"{UCRT64};{windows_path('.')}")
    if is_admitted:
        succeeds(result, f"host={windows_path('cl.exe')}")
    else:
        refused(result, "MSVC 1950", "-vcvars_ver=14.4")


@pytest.mark.slow
def test_cmake_knows_every_presets_generator():
    shutil.copy(SOURCE / "CMakePresets.json", ".")
    succeeds(typed("cmake", "--list-presets"), '"visual-studio"', '"visual-studio-2026"')
