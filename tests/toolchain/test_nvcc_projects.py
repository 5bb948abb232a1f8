"""Projects that were written for nvcc, built unedited with the clang toolchain files."""

import json
import shutil
from pathlib import Path

import pytest
from build_folder import cached
from commands import call, fails, need, run, succeeds
from fatbin import device_code
from toolchain_files import HERE, TOOLCHAINS, cmake_for_windows, configure, script, toolkit

pytestmark = [pytest.mark.project, pytest.mark.needs("clang++-22")]


def build_nvcc_project(cmake: str, generator: str, *options: str) -> None:
    # With a launch as Visual Studio's editor leaves it, which our linters could not read.
    source = shutil.copytree(HERE / "nvcc_project", Path("project")) / "gpu/ask.cu"
    source.write_text(source.read_text().replace("<<<1, 1>>>", " << <1, 1 >> > "))
    folders = ["-S", "project", "-B", "build", "-G", generator]
    choices = [f"-DCUDAToolkit_ROOT={toolkit('13')}", "-DCMAKE_CUDA_RUNTIME_LIBRARY=Shared"]
    shutil.rmtree("build")
    call(cmake, *folders, "--toolchain", TOOLCHAINS / "clang-cuda.cmake", *choices, *options)
    call(cmake, "--build", "build")


@pytest.mark.thorough
@pytest.mark.linux
def test_flags_and_separable_compilation(build):
    log = Path("launched").absolute()
    launcher = script(Path("launcher"), f'echo "$@" >> "{log}"; exec "$@"')
    options = ["-DCMAKE_CUDA_ARCHITECTURES=90", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
    build_nvcc_project("cmake", "Ninja", *options, f"-DCMAKE_CUDA_COMPILER_LAUNCHER={launcher}")
    assert [name for name, _ in device_code(Path("build/program"))] == ["sass-90"]
    modules = device_code(Path("build/program"), name="__nv_relfatbin")
    assert [name for name, _ in modules].count("ptx-90") == 2
    succeeds(run(*build.command, "emulate", "--", "build/program"), "the answer is 42")

    # Editors and the user's own launcher see clang, the latter with clang's flags.
    clang = cached("CMAKE_CUDA_COMPILER")
    for entry in json.loads(Path("build/compile_commands.json").read_text()):
        assert entry["command"].startswith(clang)
    lines = log.read_text().splitlines()
    assert [line.count("-remap-file") for line in sorted(lines, key=len)] == [0, 1, 1]
    assert [line.endswith(" -w") for line in lines].count(True) == 1
    assert all(line.startswith(clang) and "--extended-lambda" not in line for line in lines)

    call("cmake", "--build", "build", "--target", "ptx")
    assert ".target sm_80" in Path("build/rules/ask.ptx").read_text()


@pytest.mark.slow
@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
@pytest.mark.parametrize("release", ["oldest", "newest"])
def test_each_cmake_and_generator(release, generator):
    cmake = need("/usr/bin/cmake") if release == "oldest" else cmake_for_windows()
    # clang needs to be told a newer PTX version for these two.
    architectures = "-DCMAKE_CUDA_ARCHITECTURES=88-real;110"
    # These reach CMake's own trial compiles.
    flags = "-DCMAKE_CUDA_FLAGS=--expt-relaxed-constexpr -Xcompiler -fPIC"
    build_nvcc_project(cmake, generator, architectures, flags)
    call(cmake, "--build", "build", "--target", "ptx")
    assert sorted(name for name, _ in device_code(Path("build/program"))) == ["sass-110", "sass-88"]
    # The newest CMake warns that there will be none.
    assert "ptx-110" in dict(device_code(Path("build/program"), name="__nv_relfatbin"))


@pytest.mark.parametrize(
    ("toolchain", "way", "expected"),
    [("clang-cuda", "variable", "86."), ("nvcc", "cache", "86."), ("clang-cuda", "", "75-real;80")],
)
def test_a_project_keeps_its_own_architectures(toolchain, way, expected):
    toolkit()
    # The trial compile, once for each architecture, would tell nothing more.
    options = [f"-DWAY={way}", "-DCMAKE_CUDA_ABI_COMPILED=ON", "-DCMAKE_CUDA_COMPILER_WORKS=ON"]
    succeeds(configure(toolchain, *options, project="own_default"), f"Building for {expected}")
    succeeds(run("cmake", "build"), f"Building for {expected}")


@pytest.mark.thorough
@pytest.mark.linux
@pytest.mark.parametrize("cxx", ["", "g++"])
def test_c_and_link_time_optimisation(build, cxx):
    options = [f"-DCUDAToolkit_ROOT={toolkit('13')}", "-DCMAKE_CUDA_ARCHITECTURES=90"]
    succeeds(configure("clang-cuda", *options, project="mixed", CC="", CXX=cxx))
    assert not cached("TAKES_A_NUMBER")
    call("cmake", "--build", "build")
    # clang could not link what GCC writes for that optimisation.
    is_bitcode = Path("build/CMakeFiles/program.dir/old.c.o").read_bytes().startswith(b"BC")
    assert is_bitcode == (not cxx)
    succeeds(run(*build.command, "emulate", "--", "build/program"), "the answer is 42")


@pytest.mark.linux
@pytest.mark.parametrize(
    ("toolchain", "choices", "expected"),
    [
        ("clang-cuda", {"CXX": "g++"}, "gcc"),
        ("clang-cuda", {"CC": "gcc"}, ""),
        ("nvcc", {"CUDAHOSTCXX": "clang++-19"}, "clang-19"),
    ],
)
def test_c_follows_the_compiler_of_cxx_unless_chosen(toolchain, choices, expected):
    toolkit()
    chosen = {name: need(program) for name, program in choices.items()}
    succeeds(configure(toolchain, **{"CC": "", "CXX": ""} | chosen))
    assert Path(cached("CMAKE_C_COMPILER")).name == expected


def test_cmakes_old_choice_of_architectures_is_that_for_nvcc():
    Path("CMakeLists.txt").write_text("""
        cmake_minimum_required(VERSION 3.25)
        project(old LANGUAGES CUDA)
        include(FindCUDA/select_compute_arch)
        cuda_select_nvcc_arch_flags(flags Common)
        message(STATUS "chosen: ${flags}")""")
    options = [f"-DCUDAToolkit_ROOT={toolkit('13')}", "-DCMAKE_CUDA_ARCHITECTURES=90"]
    result = run("cmake", "-B", "old", "--toolchain", TOOLCHAINS / "clang-cuda.cmake", *options)
    succeeds(result, "arch=compute_80,code=sm_80")


def test_stops_find_cuda_from_building_with_nvcc():
    toolkit()
    fails(configure("clang-cuda", project="find_cuda"), "may still look", "calls nvcc, not clang")


@pytest.mark.needs("x86_64-w64-mingw32-g++")
def test_compiles_c_for_windows():
    toolkit("13")
    cmake = cmake_for_windows()
    result = configure("clang-cuda-mingw", project="with_c", cmake=cmake)
    if "no cudart64" in result.stdout:
        pytest.skip("no Windows runtime (ci/setup mingw)")
    succeeds(result)
    call(cmake, "--build", "build")
    assert Path("build/program.exe").read_bytes().startswith(b"MZ")


@pytest.mark.linux
def test_links_device_code_for_windows(build):
    need("x86_64-w64-mingw32-g++")
    options = ["--target=x86_64-w64-mingw32", f"--cuda-path={toolkit('13')}", "-arch=sm_90"]
    nvcc = [build.folder / "clang-nvcc", *options]
    project = HERE / "nvcc_project"
    call(*nvcc, "-rdc=true", "-lib", project / "gpu/answer.cu", "-o", "answer.a")
    result = run(*nvcc, "-rdc=true", project / "main.cpp", project / "gpu/ask.cu", "answer.a")
    if "name its folder with -L" in result.stdout:
        pytest.skip("no Windows runtime (ci/setup mingw)")
    succeeds(result)
    ((name, code),) = device_code(Path("a.exe"), "x86_64-w64-mingw32-objcopy")
    assert name == "sass-90"
    assert b"_Z6answeri" in code and b"_Z3askv" in code


@pytest.mark.thorough
@pytest.mark.linux
@pytest.mark.parametrize("toolchain", ["nvcc", "clang-cuda"])
def test_a_library_that_calls_the_driver_links_without_one(toolchain):
    root = toolkit("13")
    if not list(root.glob("lib*/stubs/libcuda.so")):
        pytest.skip("the toolkit has no stub of the driver")
    Path("library.cpp").write_text("#include <cuda.h>\nint start() { return cuInit(0); }")
    Path("main.cpp").write_text("int start(); int main() { return start(); }")
    Path("CMakeLists.txt").write_text("""
        cmake_minimum_required(VERSION 3.18)
        project(driven CXX)
        find_package(CUDAToolkit REQUIRED)
        add_library(library SHARED library.cpp)
        target_link_libraries(library PRIVATE CUDA::cuda_driver)
        add_executable(program main.cpp)
        target_link_libraries(program library)""")
    file = TOOLCHAINS / f"{toolchain}.cmake"
    call("cmake", "-B", "a b", "-G", "Ninja", "--toolchain", file, f"-DCUDAToolkit_ROOT={root}")
    call("cmake", "a b")
    call("cmake", "--build", "a b")
    # At run time it must find the real one.
    assert b"driver-stub" not in Path("a b/program").read_bytes()
