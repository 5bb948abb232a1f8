"""Each clang gets the rewrites without which it fails, and no other.

If a new clang builds one of these programs unaided, end that row of rewrites.cpp at the one before.
"""

import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
from build_folder import SOURCE
from commands import call, fails, need, run, succeeds

pytestmark = [pytest.mark.linux, pytest.mark.cuda, pytest.mark.project]

# The toolkit's own headers would take ten times as long as all the rest.
PRELUDE = """
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
struct dim3 { dim3(unsigned n = 1) : x(n), y(1), z(1) {} unsigned x, y, z; };
extern "C" int __cudaPushCallConfiguration(dim3, dim3, unsigned long = 0, void* = 0);
extern "C" int cudaLaunchKernel(const void*, dim3, dim3, void**, unsigned long, void*);
extern "C" int cudaGetSymbolAddress(void**, const void*);
"""


class Case(NamedTuple):
    complaint: str
    sources: list[str]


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


def build_program(nvcc, sources, **environment):
    """Sources of one name, each compiled in its own folder, as a recursive make does."""
    objects = []
    for index, source in enumerate(sources):
        folder = Path(str(index))
        folder.mkdir(exist_ok=True)
        (folder / "k.cu").write_text(PRELUDE + source)
        result = run(*nvcc, "-nocudainc", "-dc", "k.cu", folder=folder, **environment)
        if result.returncode != 0:
            return result
        objects.append(folder / "k.o")
    return run(*nvcc, "-cudart=shared", *objects)


def check_rewrite(build, toolkit, name):
    nvcc = [build.folder / "clang-nvcc", f"--cuda-path={toolkit}", "-arch=sm_90"]
    listed = dict(line.split(maxsplit=1) for line in call(*nvcc, "--list-rewrites").splitlines())
    assert listed.keys() == CASES.keys()
    succeeds(build_program(nvcc, CASES[name].sources))
    if listed[name] == "made":
        unaided = build_program(nvcc, CASES[name].sources, SAMEBROT_SKIP_REWRITES=name)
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
