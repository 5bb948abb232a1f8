"""SAMEBROT_PORTABLE puts the kit on a project that knows nothing of it."""

import json
from pathlib import Path

import pytest
from build_folder import SOURCE, cached
from commands import call, run, succeeds

pytestmark = pytest.mark.usefixtures("consumer")

UNEDITED = Path(__file__).resolve().parent / "unedited"
RESULTS = "0x0p+0 0x0p+0 0x0p+0 0x1p-2 0x1.78p-142 0x1.0c7ebcp+0"


def configure(toolchain, *options):
    result = run(
        "cmake",
        "-S",
        UNEDITED,
        "-B",
        "build",
        "--toolchain",
        toolchain,
        "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
        "-DCMAKE_BUILD_TYPE=Release",
        *options,
    )
    if "Cure:" in result.stdout:
        pytest.skip(result.stdout)
    return succeeds(result)


def compile_commands():
    entries = json.loads(Path("build/compile_commands.json").read_text())
    return [entry["command"] for entry in entries]


def build_with_kit(toolchain, *options):
    output = configure(toolchain, "-DSAMEBROT_PORTABLE=ON", *options)
    assert output.count("overriding fast-math") == 1
    for command in compile_commands():
        assert "-ffp-contract=off" in command
        assert "fast" not in command.replace(str(SOURCE), "")
    call("cmake", "--build", "build")


@pytest.mark.linux
@pytest.mark.project
@pytest.mark.parametrize("compiler", ["nvcc", "clang-cuda"])
def test_unedited(compiler, moved_prefix):
    build_with_kit(moved_prefix / f"share/samebrot/toolchains/{compiler}.cmake", "-DWITH_CUDA=ON")
    assert not any(f"{SOURCE}/include" in command for command in compile_commands())
    call("cmake", "--install", "build", "--prefix", "installed")
    for export in Path("installed/lib/cmake").iterdir():
        assert "samebrot::" not in export.read_text()
    call("installed/bin/app")
    assert f"cpu: {RESULTS}\n" in call("installed/bin/gpu_app")

    linkage = call("readelf", "-d", "installed/bin/gpu_app")
    assert "[libcudart.so." in linkage
    assert str(Path(cached("CUDAToolkit_ROOT")).resolve()) in linkage


@pytest.mark.linux
@pytest.mark.project
def test_off_unless_asked():
    assert "overriding" not in configure(SOURCE / "toolchains/nvcc.cmake")
    assert not any("strict.hpp" in command for command in compile_commands())
    call("cmake", "--build", "build")
    assert run("build/app").returncode == 1


@pytest.mark.linux
@pytest.mark.project
@pytest.mark.slow
def test_aarch64():
    build_with_kit(SOURCE / "toolchains/aarch64.cmake", "-DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc")


@pytest.mark.windows
@pytest.mark.mingw
@pytest.mark.cuda
def test_mingw(build):
    build_with_kit(
        SOURCE / "toolchains/clang-cuda-mingw.cmake",
        "-DWITH_CUDA=ON",
        "-DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc",
    )
    if not build.emulator:
        pytest.skip("Wine is not installed")
    call(*build.emulator, "build/app.exe")
    assert f"cpu: {RESULTS}" in call(*build.emulator, "build/gpu/gpu_app.exe")
