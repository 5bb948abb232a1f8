"""Where clang refuses what nvcc builds, clang-nvcc names an edit that both take."""

from pathlib import Path
from typing import NamedTuple

import pytest
from commands import call, fails, need, run
from prelude import PRELUDE

pytestmark = [
    pytest.mark.linux,
    pytest.mark.cuda,
    pytest.mark.project,
    pytest.mark.needs("clang++-22"),
]


class Case(NamedTuple):
    advice: str
    source: str
    old: str
    new: str


CASES = {
    "shared": Case(
        "__shared__ alignas(T) char bytes[sizeof(T)]",
        "struct T { int n = 0; }; __global__ void count() { __shared__ T object; ++object.n; }",
        "__shared__ T object;",
        "__shared__ alignas(T) char bytes[sizeof(T)]; T& object = *reinterpret_cast<T*>(bytes);",
    ),
    "declaration": Case(
        "write the same ones on both",
        "int one(); __host__ __device__ int one() { return 1; }",
        "int one();",
        "__host__ __device__ int one();",
    ),
    "member": Case(
        "write the same ones on both",
        "struct Two { __device__ int two(); }; int Two::two() { return 2; }",
        "int Two::",
        "__device__ int Two::",
    ),
    "arch": Case(
        "test __CUDACC__ there",
        "#ifdef __CUDA_ARCH__\n__host__ __device__\n#endif\n"
        "inline int three() { return 3; } __global__ void ask(int* n) { *n = three(); }",
        "__CUDA_ARCH__",
        "__CUDACC__",
    ),
    "template": Case(
        "write `template` before the name",
        """template <class T> struct Box { template <int N> static __device__ void add(T*) {} };
        template <class T> __global__ void four(T* n) { Box<T>::add<4>(n); }
        template __global__ void four(int*);""",
        "::add",
        "::template add",
    ),
    "template-of-parameter": Case(
        "write `template` before the name",
        """struct Bag { template <int N> static __device__ void put(int*, int) {} };
        template <class T, int N> __global__ void five(int* n) { T::put<N>(n, 1); }
        template __global__ void five<Bag, 5>(int*);""",
        "::put",
        "::template put",
    ),
}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_names_the_edit(nvcc, case):
    Path("k.cu").write_text(PRELUDE + case.source)
    output = fails(run(*nvcc, "-nocudainc", "-c", "k.cu"), case.advice)
    assert output.count("clang-nvcc: fix:") == 1


def test_both_compilers_take_the_edits(nvcc, build):
    Path("old.cu").write_text("\n".join(case.source for case in CASES.values()))
    Path("new.cu").write_text("\n".join(c.source.replace(c.old, c.new) for c in CASES.values()))
    call(build.toolkit / "bin/nvcc", "-c", "old.cu", "new.cu")
    call(*nvcc, "-c", "new.cu")


def test_has_no_advice_for_a_plain_mistake(nvcc):
    Path("k.cu").write_text("int main() { return missing; }")
    assert "fix:" not in fails(run(*nvcc, "-nocudainc", "-c", "k.cu"), "undeclared identifier")


@pytest.mark.parametrize("source", ["int main() {}", "#include <omp.h>\nint main() {}"])
def test_openmp_links_or_names_its_package(nvcc, source):
    Path("threads.cpp").write_text(source)
    result = run(*nvcc, "-Xcompiler", "-fopenmp", "threads.cpp")
    resources = Path(call(need("clang++-22"), "-print-resource-dir").strip())
    is_installed = (resources / "include/omp.h").exists()
    assert (result.returncode == 0) == is_installed
    assert ("install libomp-22-dev" in result.stdout) != is_installed
