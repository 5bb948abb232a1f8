"""SAMEBROT_PORTABLE and `samebrot flags` put the kit on a project that knows nothing of it."""

import json
import shlex
import shutil
from pathlib import Path

import pytest
from build_folder import SOURCE
from commands import call, fails, need, run, succeeds
from consumer import skip_without_compilers

pytestmark = pytest.mark.usefixtures("consumer")

UNEDITED = Path(__file__).resolve().parent / "unedited"
RESULTS = "0x0p+0 0x0p+0 0x0p+0 0x1p-2 0x1.78p-142 0x1.0c7ebcp+0 0x1.808884p+1"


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
    return succeeds(skip_without_compilers(result))


def compile_commands():
    entries = json.loads(Path("build/compile_commands.json").read_text())
    return [entry["command"] for entry in entries]


def build_with_kit(toolchain, *options):
    output = configure(toolchain, "-DSAMEBROT_PORTABLE=ON", *options)
    assert output.count("overriding fast-math") == 1
    for command in compile_commands():
        assert "-ffp-contract=off" in command
        assert "samebrot/cmath.hpp" in command or command.endswith(".c")
        assert "fast" not in command.replace(str(SOURCE), "")
    call("cmake", "--build", "build")


def check_program(build, program):
    succeeds(
        run(*build.command, "emulate", "--", program), f"cpu: {RESULTS}\n", f"gpu: {RESULTS}\n"
    )
    linkage = call("readelf", "-d", program)
    runtime_path = linkage.partition("path: [")[2].partition("]")[0]
    assert Path(runtime_path, "libcudart.so").exists()


@pytest.mark.thorough
@pytest.mark.linux
@pytest.mark.project
@pytest.mark.parametrize("compiler", ["nvcc", "clang-cuda"])
def test_unedited(compiler, build, moved_prefix):
    build_with_kit(moved_prefix / f"share/samebrot/toolchains/{compiler}.cmake", "-DWITH_CUDA=ON")
    assert not any(f"{SOURCE}/include" in command for command in compile_commands())
    call("cmake", "--install", "build", "--prefix", "installed")
    for export in Path("installed/lib/cmake").iterdir():
        assert "samebrot::" not in export.read_text()
    call("installed/bin/app")
    check_program(build, "installed/bin/gpu_app")


@pytest.mark.thorough
@pytest.mark.linux
@pytest.mark.project
@pytest.mark.needs("make")
@pytest.mark.usefixtures("nvcc_on_path")
@pytest.mark.parametrize(
    ("compiler", "make"),
    [
        ("nvcc", 'make NVCC=nvcc NVCCFLAGS="$(samebrot flags)"'),
        ("nvcc", 'NVCC_APPEND_FLAGS="$(samebrot flags)" make NVCC=nvcc'),
        ("clang-cuda", 'make NVCC=clang-nvcc NVCCFLAGS="$(samebrot flags)"'),
    ],
    ids=["nvcc", "appended", "clang"],
)
def test_makefile(compiler, make, build, moved_prefix, monkeypatch):
    if compiler == "clang-cuda":
        configure(SOURCE / "toolchains/clang-cuda.cmake")  # Skips if there is no clang.
    monkeypatch.setenv("PATH", str(moved_prefix / "bin"), prepend=":")
    shutil.copytree(UNEDITED / "gpu", "project")
    assert f"{SOURCE}/include" not in call("sh", "-c", make, folder="project")
    check_program(build, "project/gpu_app")


@pytest.mark.linux
@pytest.mark.project
@pytest.mark.parametrize(
    ("option", "has_own_target"), [("SAMEBROT_TRACEABLE", False), ("SAMEBROT_PORTABLE", True)]
)
def test_every_name_of_the_static_runtime_is_replaced(option, has_own_target, build):
    toolchain = ["--toolchain", f"{SOURCE}/toolchains/nvcc.cmake", f"-D{option}=ON"]
    choices = ["-G", "Ninja", "-DCMAKE_CUDA_ARCHITECTURES=90", f"-DOWN_TARGET={has_own_target}"]
    result = run("cmake", "-S", UNEDITED.with_name("static"), "-B", "build", *toolchain, *choices)
    assert succeeds(skip_without_compilers(result)).count("linking the shared CUDA runtime") == 1
    commands = call("ninja", "-C", "build", "-t", "commands").splitlines()
    links = [command for command in commands if " -o by_" in command or " -o low/by_" in command]
    assert len(links) == 7
    assert any("-Lits_own_folder" in link for link in links) == has_own_target
    assert [link for link in links if "cudart_static" in link or "cudart" not in link] == []
    if option == "SAMEBROT_TRACEABLE":
        call("cmake", "--build", "build", "--target", "by_target")
        call(*build.command, "emulate", "--", "build/by_target")


@pytest.mark.linux
@pytest.mark.project
@pytest.mark.usefixtures("nvcc_on_path")
@pytest.mark.parametrize("compiler", ["nvcc", "clang-nvcc"])
def test_traceable_flags_share_the_runtime_and_keep_the_arithmetic(compiler, build):
    if compiler == "clang-nvcc":
        need("clang++-22")
        compiler = build.folder / compiler
    Path("fused.cu").write_text(r"""
        #include <cstdio>
        __global__ void show(float x) { printf("%a\n", x * x - 1.0f); }
        int main() { show<<<1, 1>>>(1 + 0x1p-13f); return cudaDeviceSynchronize(); }""")
    flags = call(*build.command, "flags", "--traceable").strip()
    own = ["-arch=sm_90", "-cudart", "static", "-lcudart_static"]
    succeeds(run(compiler, *own, "fused.cu", NVCC_APPEND_FLAGS=flags))
    succeeds(run(*build.command, "emulate", "--", "./a.out"), "0x1.0004p-12")


@pytest.mark.linux
@pytest.mark.project
def test_flags_are_those_of_cmake(build):
    configure(SOURCE / "toolchains/nvcc.cmake", "-DSAMEBROT_PORTABLE=ON", "-DWITH_CUDA=ON")
    words = shlex.split(next(command for command in compile_commands() if "main.cu" in command))
    kit = words[words.index("-lineinfo") : words.index("-x")]
    assert "--fmad=false" in kit
    printed = shlex.split(call(*build.command, "flags"))
    assert [word for word in kit if word not in printed and not word.startswith("-std=")] == []


@pytest.mark.linux
@pytest.mark.project
def test_flags_refuse_a_path_that_make_would_expand(moved_prefix):
    prefix = moved_prefix.rename("$HOME")
    fails(run(prefix / "bin/samebrot", "flags"), "would misread the '$'")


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
@pytest.mark.needs("aarch64-linux-gnu-g++")
def test_aarch64(monkeypatch):
    monkeypatch.delenv("CC", raising=False)
    build_with_kit(SOURCE / "toolchains/aarch64.cmake")
    assert all("aarch64-linux-gnu-g" in command for command in compile_commands())


@pytest.mark.windows
@pytest.mark.mingw
@pytest.mark.cuda
def test_mingw(build):
    build_with_kit(SOURCE / "toolchains/clang-cuda-mingw.cmake", "-DWITH_CUDA=ON")
    if not build.emulator:
        pytest.skip("wine is not installed")
    call(*build.emulator, "build/app.exe")
    assert f"cpu: {RESULTS}" in call(*build.emulator, "build/gpu/gpu_app.exe")


@pytest.mark.linux
@pytest.mark.project
def test_ptx_for_a_project_that_names_its_own_code():
    options = ["-DWITH_CUDA=ON", "-DOWN_CODE=ON", "-DSAMEBROT_PORTABLE=ON"]
    configure(SOURCE / "toolchains/nvcc.cmake", *options)
    assert any("arch=compute_80,code=compute_80" in command for command in compile_commands())


@pytest.mark.linux
@pytest.mark.project
@pytest.mark.usefixtures("nvcc_on_path")
def test_flags_refuse_host_calls(build, monkeypatch):
    flags = shlex.split(call(*build.command, "flags"))
    source = SOURCE / "tests/kit/consumer/flags/host_call.cu"
    command = ["nvcc", *flags, "-DREACHES_HOST", "-ptx", str(source)]
    fails(run(*command), "reaches a __host__ function", "host_call.cu(")
    monkeypatch.setenv("SAMEBROT_CHECK_HOST_CALLS", "OFF")  # As with another host compiler.
    fails(run(*command), "error", "__host__ function")
