"""samebrot-matrix, installed outside the checkout, with real compilers and the real crosscheck."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from samebrot_matrix.advice import EDITS
from samebrot_matrix.cells import ROOT

SAMEBROT = ROOT / "build" / "nvcc" / "samebrot"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    offline = ["--no-index", "--no-deps", "--no-build-isolation"]
    install = [sys.executable, "-m", "pip", "install", *offline, "--target", folder, ROOT / "ci"]
    subprocess.run(install, check=True)
    return folder


@pytest.fixture
def check(site, tmp_path):
    """Runs it on a copy of the project, and gives its status and its JSON report."""
    if not SAMEBROT.exists():
        pytest.skip("ci/test has not built the nvcc preset")
    shutil.copytree(Path(__file__).with_name("project"), tmp_path / "my project")

    def run(command, *words):
        options = ["--run", command, "--samebrot", SAMEBROT, "--no-setup", *words]
        status = subprocess.call(
            [site / "bin" / "samebrot-matrix", "check", "my project", *options],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(site)},
        )
        return status, json.loads((tmp_path / "build/check/report.json").read_text())

    return run


def test_it_carries_what_the_program_is_built_from(site, tmp_path):
    options = ["-DSAMEBROT_RENDERER=OFF", "-DSAMEBROT_TOOLS=ON"]
    options += [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("GMP", "PNG", "ZLIB")]
    configure = ["cmake", "-S", site / "samebrot_matrix/source", "-B", tmp_path, "-G", "Ninja"]
    subprocess.run([*configure, *options], check=True)
    subprocess.run(["ninja", "-C", tmp_path, "-t", "query", "samebrot"], check=True)


def test_the_difference_is_found_and_one_flag_ends_it(check, tmp_path):
    for command, output in (("./roots 'a b.pgm'", "a b.pgm"), ("roots >out", "out")):
        status, report = check(command)
        (found,) = report["comparisons"]
        assert (status, found["first"]["cause"]) == (1, "kernel")
        if found["backend"] == "emulator":
            assert (Path(found["first"]["file"]).name, found["first"]["line"]) == ("roots.cu", 7)
        (picture,) = found["outputs"]
        assert (picture["path"], picture["total"]) == (output, 64 * 64)
        assert (tmp_path / "build/check/differences" / picture["difference"]).exists()

    status, report = check("./roots", "--portable")
    assert (status, [cell["result"] for cell in report["cells"]]) == (0, ["reference", "same"])


def test_a_cell_that_fails_shows_why(check, tmp_path):
    with (tmp_path / "my project/roots.cu").open("a") as source:
        source.write("#ifdef __clang__\n#error not for clang\n#endif\n")
    status, report = check("./rots")
    assert status == 1
    assert report["problems"][0] == "nvcc: the build made no ./rots; its programs: roots"
    assert "error: not for clang" in report["problems"][1]


def test_what_only_clang_takes_gets_its_edit(check, tmp_path):
    (tmp_path / "my project/roots.cu").write_text("""
        template <class F> __global__ void each(F f) { f(); }
        #define LAUNCH each<<<1, 1>>>([] __device__() {})
        class Job { void inner() { LAUNCH; } public: Job() { LAUNCH; } };
        auto deduced() { LAUNCH; }
        __host__ int twin() { return 1; }
        __device__ int twin() { return 2; }
        int main() {}""")
    (tmp_path / "my project/later.cu").write_text(
        "template <class F> __global__ void once(F f) { f(); } void g() { once<<<1, 1>>>([] {}); }"
    )
    with (tmp_path / "my project/CMakeLists.txt").open("a") as listing:
        listing.write("target_sources(roots PRIVATE later.cu)")
    status, report = check("./roots", "-DCMAKE_CUDA_FLAGS=--extended-lambda")
    assert (status, [cell["reach"] for cell in report["cells"]]) == (1, ["not built", "only built"])
    assert report["problems"][0].split("; fix: ")[1:] == list(EDITS.values())


def test_each_test_of_a_suite_is_compared(check, tmp_path):
    (tmp_path / "my project/exact.cu").write_text("""
        #include <cstdio>
        __global__ void hello() { printf("%d\\n", threadIdx.x); }
        int main(int count, char**) {
          hello<<<1, 2>>>();
          if (count == 2) fprintf(fopen("made.txt", "w"), "%d", (int)sizeof(__VERSION__));
          if (count == 4) return cudaDeviceSynchronize() + sizeof(__VERSION__) % 100;
          return cudaDeviceSynchronize() + (count == 3);
        }""")
    with (tmp_path / "my project/CMakeLists.txt").open("a") as listing:
        listing.write("""
            enable_testing()
            add_executable(exact exact.cu)
            add_test(NAME exact COMMAND exact)
            add_test(NAME [[exact (1+1)]] COMMAND roots out.pgm)
            add_test(NAME host COMMAND true)
            add_test(NAME writes COMMAND exact file)
            add_test(NAME fails COMMAND exact two words)
            add_test(NAME skips COMMAND exact two words)
            set_tests_properties(skips PROPERTIES SKIP_RETURN_CODE 1)
            add_test(NAME status COMMAND exact of three words)
            add_test(NAME expected COMMAND exact "" "a;b")
            set_tests_properties(status expected PROPERTIES WILL_FAIL ON)
            add_test(NAME matched COMMAND exact two words)
            set_tests_properties(matched PROPERTIES
              PASS_REGULAR_EXPRESSION "^0\\n1\\n$" DEPENDS expected)
            add_test(NAME off COMMAND false)
            set_tests_properties(off PROPERTIES DISABLED ON)""")
    status, report = check("ctest --output-on-failure")
    assert status == 1
    assert {each["test"]: each["result"] for each in report["comparisons"]} == {
        "exact": "same",
        "exact (1+1)": "DIFFERENT",
        "host": "no kernel",
        "writes": "DIFFERENT",
        "fails": "FAILED",
        "skips": "skipped",
        "status": "DIFFERENT",
        "expected": "same",
        "matched": "same",
    }
    assert not list(tmp_path.glob("build/check/builds/*/made.txt"))
    assert report["comparisons"][1]["outputs"][0]["total"] == 64 * 64

    # Nothing is compiled this time, and yet the costs are known.
    status, report = check("ctest -R '^(exact|host)$'")
    assert (status, len(report["comparisons"])) == (0, 2)
    assert all(cell["record"]["compile_seconds"] > 0 for cell in report["cells"])
    hello, roots = report["costs"]
    assert (hello["kernel"], roots["kernel"]) == ("hello()", "roots(unsigned char*)")
    for cell in ("nvcc", "clang-cuda"):
        assert (hello["cells"][cell]["launches"], roots["cells"][cell]["launches"]) == (1, 0)
        assert hello["cells"][cell]["stack_bytes"] > 0 == roots["cells"][cell]["stack_bytes"]


def test_a_makefile_is_built_anew_and_run_among_the_users_data(check, tmp_path):
    project, data = tmp_path / "my project", tmp_path / "data"
    (project / "CMakeLists.txt").unlink()
    (project / "Makefile").write_text("roots: roots.cu\n\t$(CUDA_PATH)/bin/nvcc -O2 $< -o $@\n")
    source = project / "roots.cu"  # clang-nvcc's square roots are precise.
    source.write_text(source.read_text().replace("sqrtf(", "sizeof __VERSION__ * sqrtf("))
    shutil.copyfile("/bin/true", project / "roots")  # As from an earlier build.
    data.mkdir()
    (data / "width.txt").write_text("32")
    before = sorted(project.iterdir())

    status, report = check("./roots out.pgm", "--build", "make", "--start-in", "data")
    (found,) = report["comparisons"]
    assert (status, found["first"]["cause"], found["outputs"][0]["total"]) == (1, "kernel", 32 * 32)
    assert (sorted(project.iterdir()), list(data.iterdir())) == (before, [data / "width.txt"])
    source.write_text("namespace only_with_the_kit = samebrot; int main() {}")
    status, report = check("./roots", "--build", "make", "--portable")
    assert (status, [cell["reach"] for cell in report["cells"]]) == (2, ["only built"] * 2)

    status, report = check("./roots", "--build", "touch roots")
    assert status == 1
    assert "compiled nothing with the nvcc on PATH" in report["problems"][0]


def test_programs_that_land_among_the_sources_stay_apart(check, tmp_path):
    project = tmp_path / "my project"
    with (project / "CMakeLists.txt").open("a") as listing:
        listing.write("set_property(TARGET roots PROPERTY RUNTIME_OUTPUT_DIRECTORY ")
        listing.write('"${PROJECT_SOURCE_DIR}/bin")')
    status, report = check("bin/roots >one; bin/roots >two")
    (found,) = report["comparisons"]
    assert (status, found["launches"], len(found["outputs"])) == (1, 2, 2)
    assert not list(project.glob("bin/*"))


def test_code_that_a_cell_did_not_compile_is_never_called_same(check, tmp_path):
    project, outside = tmp_path / "my project", tmp_path / "outside"
    outside.mkdir()
    (project / "out").symlink_to(outside)
    (project / "empty.cu").touch()
    (project / "run.sh").write_text("#!/bin/sh\nout/roots >/dev/null\n")
    (project / "run.sh").chmod(0o755)
    (project / "Makefile").write_text("out/roots:\n\t$(NVCC) -cudart shared roots.cu -o $@\n")
    notes = "mine" * 5_000_000  # However large it is.
    (outside / "notes").write_text(notes)
    assert check("out/roots", "--build", "make && date >out/notes")[0] == 0
    assert [file.read_text() for file in outside.iterdir()] == [notes]

    # The user's own build is neither reused nor replaced, nor taken for a cell's.
    own = Path(shutil.copy(tmp_path / "build/check/builds/nvcc/out/roots", outside))
    before = own.stat().st_mtime_ns
    status, report = check("./run.sh", "--build", "make", "--start-in", project)
    assert (status, own.stat().st_mtime_ns) == (2, before)
    assert f"both ran the kernels of {own}" in report["problems"][0]

    status, report = check("./copy", "--build", f"nvcc -c empty.cu && cp {own} copy")
    assert status == 2
    assert "compiler made no machine code of roots" in report["problems"][0]


def test_cmake_code_that_a_cell_did_not_compile_is_never_called_same(check, tmp_path):
    project = tmp_path / "my project"
    (project / "bin").mkdir()
    (project / "bin/own").write_text("mine")
    for name in ("own", "other"):
        (project / f"{name}.cu").write_text(f"""
            __global__ void {name}() {{}}
            int main() {{ {name}<<<1, 1>>>(); return cudaDeviceSynchronize(); }}""")
    (project / "CMakeLists.txt").write_text("""
        cmake_minimum_required(VERSION 3.25)
        project(mixed LANGUAGES CXX CUDA)
        find_package(CUDAToolkit REQUIRED)
        set(CMAKE_CUDA_COMPILER_LAUNCHER env)
        add_executable(own own.cu)
        add_custom_command(TARGET own POST_BUILD
          COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:own> "${PROJECT_SOURCE_DIR}/bin")
        set(nvcc "${CUDAToolkit_NVCC_EXECUTABLE}" -arch=sm_90 -cudart=shared)
        add_custom_command(OUTPUT other.o COMMAND ${nvcc} -c "${PROJECT_SOURCE_DIR}/other.cu")
        add_executable(linked other.o)
        set_target_properties(linked PROPERTIES LINKER_LANGUAGE CUDA)
        target_link_libraries(linked CUDA::cudart)
        add_custom_target(aside ALL COMMAND ${nvcc} "-L${CUDAToolkit_LIBRARY_DIR}"
          "${PROJECT_SOURCE_DIR}/own.cu" -o foreign)
        enable_testing()
        add_test(NAME own COMMAND own)
        add_test(NAME linked COMMAND linked)
        add_test(NAME foreign COMMAND ./foreign)""")
    status, report = check("ctest")
    own, linked, foreign = report["comparisons"]
    assert (status, own["result"], (project / "bin/own").read_text()) == (2, "same", "mine")
    assert "made no machine code of other" in linked["report"]
    assert "foreign, which is no target" in foreign["report"]

    assert check("./own && A=1 timeout 99 ./own | cat")[1]["comparisons"][0]["launches"] == 2
    status, report = check("./own && sh -c './own' | cat")
    assert status == 2
    assert "did not find the build's own" in report["problems"][0]


def test_a_race_is_shown_at_its_line_until_it_is_allowed(check, tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    project = tmp_path / "my project"
    (project / "Makefile").write_text("roots: roots.cu\n\tnvcc -O2 $< -o $@\n")
    source = project / "roots.cu"
    source.write_text(source.read_text().replace("pixels[at]", "pixels[at / 2]"))
    words = ["./roots", "--build", "make", "--portable", "--report", "found.sarif"]

    status, report = check(*words)
    assert (status, report["cells"][1]["result"]) == (1, "HAZARD")
    assert "alone" not in report["comparisons"][0]["report"]
    assert (
        capfd.readouterr().out.count(
            "::error title=samebrot race,file=my project/roots.cu,line=7::"
        )
        == 1
    )
    assert len(json.loads((tmp_path / "found.sarif").read_text())["runs"][0]["results"]) == 1
    assert check(*words, "--allow", "race")[0] == 0
