"""What a Windows user builds with the kit. `build` is that of the cell wine-clang-cuda."""

import shutil
from pathlib import Path

import pytest
from build_folder import SOURCE, cached
from commands import fails, succeeds
from consumer import code_blocks
from windows import CMAKE, LLVM, UCRT64, only_on_path, typed, windows_path

pytestmark = pytest.mark.slow


def checkout(build) -> str:
    return windows_path(build.folder.parents[1])


def emulated(build, program: str) -> str:
    return succeeds(typed(windows_path(build.program), "emulate", "--", program))


def test_tutorial(build):
    options = ["-G", "Ninja", "-DSAMEBROT_RENDERER=OFF"]
    succeeds(typed("cmake", "-S", checkout(build), "-B", "kit-build", *options))
    succeeds(typed("cmake", "--install", "kit-build", "--prefix", "kit"))
    shutil.copytree(SOURCE / "docs/tutorial", ".", dirs_exist_ok=True)
    kit = windows_path("kit")
    options = ["-G", "Ninja", "-DCMAKE_BUILD_TYPE=Release", f"-DCMAKE_PREFIX_PATH={kit}"]
    toolchain = f"{kit}/share/samebrot/toolchains/clang-cuda.cmake"
    succeeds(typed("cmake", "-B", "clang", "--toolchain", toolchain, *options))
    succeeds(typed("cmake", "--build", "clang"))

    both_builds = next(b.text for b in code_blocks("kit/tutorial.md") if b.label == "with the kit")
    assert emulated(build, "clang/nbody.exe") * 2 == both_builds
    succeeds(typed("ctest", "--test-dir", "clang", "-V"), "100% tests passed")
    source = Path("nbody.cu")
    source.write_text(source.read_text().replace("std::sqrt(squared)", "std::pow(squared, 0.5f)"))
    fails(typed("ctest", "--test-dir", "clang", "-V"), "nbody.cu:")


def test_project_for_nvcc_with_llvms_clang_and_mingw(build):
    """Also nvcc's flags, separable compilation, and the whole kit on an unedited project."""
    shutil.copytree(SOURCE / "tests/toolchain/nvcc_project", ".", dirs_exist_ok=True)
    path = only_on_path(LLVM, UCRT64, CMAKE)
    toolchain = f"{checkout(build)}/toolchains/clang-cuda.cmake"
    options = ["-B", "build", "-G", "Ninja", "--toolchain", toolchain, "-DSAMEBROT_PORTABLE=ON"]
    succeeds(typed(path, "cmake", *options), "picked the MinGW-w64 on PATH")
    assert cached("CMAKE_CUDA_COMPILER") == f"{LLVM}/clang++.exe"
    succeeds(typed(path, "cmake", "--build", "build"))
    assert "the answer is 42" in emulated(build, "build/program.exe")


def test_installed_programs(build):
    targets = ["--target", "clang-nvcc", "samebrot_render"]
    succeeds(typed("cmake", "--build", windows_path(build.folder), *targets))
    succeeds(typed("cmake", "--install", windows_path(build.folder), "--prefix", "kit"))
    notices = {file.stem for file in Path("kit/share/doc/samebrot/licenses").iterdir()}
    assert notices >= {"cuda-runtime", "fmt", "nlohmann-json", "utfcpp"}
    samebrot = [only_on_path(), "kit/bin/samebrot.exe"]
    succeeds(typed(*samebrot, "render", "--size", "8x8", "-o", "日本.png"))
    # libpng reports this through longjmp, which the UCRT has its own way.
    Path("cut.png").write_bytes(Path("日本.png").read_bytes()[:-40])
    assert typed(*samebrot, "compare", "日本.png", "cut.png").returncode == 2

    shutil.copy(SOURCE / "tests/toolchain/program/launch.cu", ".")
    succeeds(typed("kit/bin/clang-nvcc.exe", "-arch=sm_90", "launch.cu", "-o", "launch.exe"))
    launch = typed("kit/bin/samebrot.exe", "emulate", "--", "./launch.exe")
    succeeds(launch, "launch status 0")


def test_missing_libraries(build):
    hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{package}=ON" for package in ("PNG", "GMP")]
    options = ["-S", checkout(build), "-B", "build", "--preset", "cpu", *hidden]
    output = fails(typed("cmake", *options), "VCPKG_ROOT")
    assert "pacman -S mingw-w64-ucrt-x86_64-libpng mingw-w64-ucrt-x86_64-gmp\n" in output
    assert "apt" not in output
