"""The cross-built samebrot.exe: what it imports, and that its device code is Linux's."""

import json
import re
from pathlib import Path

import pytest
from build_folder import SOURCE
from commands import run, succeeds
from fatbin import device_code
from toolchain_files import (
    TOOLCHAINS,
)

pytestmark = [pytest.mark.mingw, pytest.mark.cuda]


def build_linux_kernels(build):
    """Compiles the renderer's .cu files as the clang-cuda preset does, with our choices."""
    same = [
        "CMAKE_BUILD_TYPE",
        "CMAKE_CUDA_COMPILER",
        "CMAKE_CUDA_COMPILER_LAUNCHER",
        "CMAKE_CUDA_ARCHITECTURES",
        "CUDAToolkit_ROOT",
    ]
    options = [f"-D{name}={build.cached(name)}" for name in same]
    options += ["-DSAMEBROT_CUDA=ON", "-DSAMEBROT_TESTS=OFF", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
    toolchain = TOOLCHAINS / "clang-cuda.cmake"
    succeeds(
        run("cmake", "-S", SOURCE, "-B", "linux", "-GNinja", "--toolchain", toolchain, *options)
    )
    commands = json.loads(Path("linux/compile_commands.json").read_text())
    objects = [
        Path("linux", entry["output"]) for entry in commands if entry["file"].endswith(".cu")
    ]
    targets = [path.absolute().relative_to(Path.cwd() / "linux") for path in objects]
    assert targets
    succeeds(run("cmake", "--build", "linux", "--target", *targets))
    return objects


def test_imports_only_the_cuda_runtime(build):
    headers = run("x86_64-w64-mingw32-objdump", "-p", build.program).stdout
    imports = {name.lower() for name in re.findall(r"DLL Name: (\S+)", headers)}
    runtime = Path(build.cached("SAMEBROT_CUDART_DLL")).name
    windows = re.compile(r"(kernel32|msvcrt|shell32|user32|advapi32|ws2_32|psapi|api-ms-.*)\.dll")
    assert {name for name in imports if not windows.fullmatch(name)} == {runtime}, imports
    assert (build.folder / runtime).is_file()


def test_device_code_is_the_linux_build(build):
    windows = sorted(device_code(build.program, "x86_64-w64-mingw32-objcopy"))
    linux = sorted(image for path in build_linux_kernels(build) for image in device_code(path))
    assert windows and [name for name, _ in windows] == [name for name, _ in linux]
    for (name, ours), (_, theirs) in zip(windows, linux, strict=True):
        print(name, len(ours), "bytes:", "the same" if ours == theirs else "DIFFERENT")
    assert windows == linux
