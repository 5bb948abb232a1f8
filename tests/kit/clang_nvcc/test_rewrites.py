"""Each clang gets the rewrites without which it fails, and no other.

If a new clang builds one of these programs unaided, end that row of rewrites.cpp at the one before.
"""

import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
from build_folder import SOURCE
from commands import call, fails, need, run, succeeds
from prelude import PRELUDE

pytestmark = [pytest.mark.linux, pytest.mark.cuda, pytest.mark.project]


class Case(NamedTuple):
    complaint: str
    sources: list[str]
    runs: bool = False


CASES = {
    "spaced-launch": Case(
        "expected expression", ["__global__ void k() {} int main() { k << <1, 1 >> > (); }"]
    ),
    "lone-percent": Case(
        "invalid % escape",
        ['__global__ void k(int* n) { asm("mov.u32 %0, %laneid;" : "=r"(*n)); } int main() {}'],
    ),
    "device-beside-shared": Case(
        "not allowed on non-static local variables",
        ["__global__ void k(int* n) { __device__ __shared__ int s; s = *n; } int main() {}"],
    ),
    "operand-comma": Case(
        "expected ')'",
        ['__global__ void k(int n) { asm("// %0 %1" :: "r"(n) "r"(n + (1))); } int main() {}'],
    ),
    "clang-branch": Case(
        "only for nvcc",
        ["#ifdef __NVCC__\n#error only for nvcc\n#elif defined __CUDA__\nint main() {}\n#endif"],
    ),
    "atomic-pair": Case(
        "ptxas miscompiles",
        [
            """extern "C" int cudaDeviceSynchronize();
            __device__ long pairs;
            __global__ void k() {
              __shared__ int sum;
              sum = 0;
              asm volatile("red.add.noftz.f16x2 [%0], %1;" :: "l"(&sum), "r"(int(pairs++)));
            }
            int main() { k<<<1, 1>>>(); return cudaDeviceSynchronize(); }"""
        ],
        runs=True,
    ),
    "static-variable": Case(
        "Undefined reference to '_ZL5given",
        [
            """static __device__ int given;
            __global__ void k(int* n) { *n = given++; }
            int main() { void* at; cudaGetSymbolAddress(&at, &given); k<<<1, 1>>>(0); }"""
        ],
    ),
    "kernel-declaration": Case(
        "not declared __global__ in all source files",
        ["__global__ void k() {}", "__global__ void k(); int main() { k<<<1, 1>>>(); }"],
    ),
    "module-name": Case(
        "redefinition of '__cudaRegisterLinkedBinary",
        ["__global__ void one() {}", "__global__ void two() {} int main() {}"],
    ),
}


def try_program(build, nvcc, case, **environment):
    """Sources of one name, each compiled in its own folder, as a recursive make does."""
    objects = []
    for index, source in enumerate(case.sources):
        folder = Path(str(index))
        folder.mkdir(exist_ok=True)
        (folder / "k.cu").write_text(PRELUDE + source)
        result = run(*nvcc, "-nocudainc", "-dc", "k.cu", folder=folder, **environment)
        if result.returncode != 0:
            return result
        objects.append(folder / "k.o")
    result = run(*nvcc, "-cudart=shared", *objects)
    if result.returncode != 0 or not case.runs:
        return result
    return run(*build.command, "emulate", "--", "./a.out")


def check_rewrite(build, toolkit, name):
    nvcc = [build.folder / "clang-nvcc", f"--cuda-path={toolkit}", "-arch=sm_90"]
    listed = dict(line.split(maxsplit=1) for line in call(*nvcc, "--list-rewrites").splitlines())
    assert listed.keys() == CASES.keys()
    succeeds(try_program(build, nvcc, CASES[name]))
    if listed[name] == "made":
        unaided = try_program(build, nvcc, CASES[name], SAMEBROT_SKIP_REWRITES=name)
        assert unaided.returncode != 0, f"this clang does not need {name}"
        fails(unaided, CASES[name].complaint)


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize(
    "version", [22, *(n for n in range(23, 41) if shutil.which(f"clang++-{n}"))]
)
def test_clang_22_and_later(build, monkeypatch, version, name):
    monkeypatch.setenv("SAMEBROT_CLANG", need(f"clang++-{version}"))
    check_rewrite(build, build.toolkit, name)


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize(
    "version", [19, *(n for n in (17, 18, 20, 21) if shutil.which(f"clang++-{n}"))]
)
@pytest.mark.usefixtures("build_tools")
def test_older_clangs(build, monkeypatch, version, name):
    monkeypatch.setenv("SAMEBROT_CLANG", need(f"clang++-{version}"))
    monkeypatch.delenv("CUDAToolkit_ROOT", raising=False)
    search = SOURCE / "ci/setup.d/installed_cuda.cmake"
    result = run("cmake", "-Dwanted=nvcc", "-DSAMEBROT_CUDA_VERSION=12", "-P", search)
    if "No suitable CUDA toolkit" in result.stdout:
        pytest.skip("no CUDA 12 toolkit")
    nvcc = Path(succeeds(result).strip().removeprefix("-- "))
    check_rewrite(build, nvcc.resolve().parents[1], name)


@pytest.mark.needs("clang++-22")
def test_a_wrong_name_is_refused(build):
    command = [build.folder / "clang-nvcc", f"--cuda-path={build.toolkit}", "--list-rewrites"]
    fails(run(*command, SAMEBROT_SKIP_REWRITES="module-name,all"), "all, which is no rewrite")
