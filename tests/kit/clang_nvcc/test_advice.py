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
    "specialisation": Case(
        "the same __host__ and __device__ as its template",
        """template <class T> __host__ __device__ T six() { return 6; }
        template <> __device__ char six<char>() { return '6'; }""",
        "<> __device__",
        "<> __host__ __device__",
    ),
    "thread-index": Case(
        "write `uint3` in place of `auto`",
        "__global__ void seven(int* n) { auto index = threadIdx; *n = index.x; }",
        "auto",
        "uint3",
    ),
    "sized": Case(
        "extern __shared__ T name[]",
        "__global__ void eight() { extern __shared__ int sized[8]; sized[0] = 8; }",
        "[8]",
        "[]",
    ),
    "unroll": Case(
        "directly before its loop",
        "__global__ void nine(int* n) {\n#pragma unroll\n*n = 9; }",
        "#pragma unroll",
        "",
    ),
    "array": Case(
        "fill it with memset",
        "int ten(int n) { int values[n] = {}; return values[0] = 10; }",
        " = {}",
        "",
    ),
    "managed": Case(
        "memory from cudaMallocManaged", "__managed__ int eleven;", "__managed__ int", "int*"
    ),
    "count": Case(
        "give it a positive count",
        "__global__ void five(int* n) {\n#pragma unroll -1\nwhile (*n) ++n; }",
        "-1",
        "1",
    ),
    "case": Case(
        "put braces around",
        "__device__ void twelve(int& n) { switch (n) { case 0: int m = 1; n = m; case 1:; } }",
        "int m = 1; n = m;",
        "{ int m = 1; n = m; }",
    ),
    "cast": Case(
        "to size_t first", "__device__ int low(int* p) { return (int)p; }", "(int)", "(int)(size_t)"
    ),
    "order": Case(
        "!= nullptr", "__device__ bool is_set(int* p) { return p > 0; }", "> 0", "!= nullptr"
    ),
    "suffix": Case("a space after", 'extern "C"__global__ void close_by() {}', '"__', '" __'),
    "base": Case(
        "write `this->`",
        """template <class T> struct Base { __device__ void set(T*) {} };
        template <class T> struct Derived : Base<T> { __device__ void run(T* n) { set(n); } };
        __global__ void derived(int* n) { Derived<int>().run(n); }""",
        "{ set",
        "{ this->set",
    ),
    "under-arch": Case(
        "guard that use too",
        """#ifdef __CUDA_ARCH__
        __device__ void clear(short*) {}
        #endif
        template <class T> __global__ void wipe(T* n) { clear(n); }
        void (*wiping)(short*) = wipe<short>;""",
        "{ clear(n); }",
        "{\n#ifdef __CUDA_ARCH__\nclear(n);\n#endif\n}",
    ),
    "host-call": Case(
        "under `#ifndef __CUDA_ARCH__`",
        "void tell(); __host__ __device__ void work() { tell(); }",
        "{ tell(); }",
        "{\n#ifndef __CUDA_ARCH__\ntell();\n#endif\n}",
    ),
    "template-in-macro": Case(
        "write `template` before the name",
        """#define TOLD(call) (void)#call, call
        template <class T> struct Box { template <int N> static __device__ void add(T*) {} };
        template <class T> __global__ void four(T* n) { TOLD(Box<T>::add<4>(n)); }
        template __global__ void four(int*);""",
        "::add",
        "::template add",
    ),
}
WITH_PLUGIN = (
    "shared",
    "declaration",
    "member",
    "specialisation",
    "managed",
    "base",
    "under-arch",
    "host-call",
)


@pytest.fixture
def clang_without_headers(folder):
    """One for which no plug-in can be built."""
    script = folder / "clang++"
    script.write_text('#!/bin/sh\n[ "$1" = -print-resource-dir ] || exec clang++-22 "$@"\n')
    script.chmod(0o755)
    return str(script)


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_names_the_edit(nvcc, case, clang_without_headers):
    needs_cuda = "threadIdx" in case.source or "__managed__" in case.source
    Path("k.cu").write_text(PRELUDE * (not needs_cuda) + case.source)
    command = [*nvcc, *["-nocudainc"] * (not needs_cuda), "-c", "k.cu"]
    output = fails(run(*command, SAMEBROT_CLANG=clang_without_headers), case.advice)
    plugin_helps = case in [CASES[name] for name in WITH_PLUGIN]
    assert ("libclang-22-dev" in output) == plugin_helps
    assert output.count("clang-nvcc: fix:") == 1 + plugin_helps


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
