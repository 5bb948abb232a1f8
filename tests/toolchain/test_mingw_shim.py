"""CUDA sources for Windows with clang, MinGW-w64 and libstdc++, with and without the shim."""

import re
from pathlib import Path

import pytest
from build_folder import cached
from commands import Result, fails, need, run, succeeds
from toolchain_files import (
    TOOLCHAINS,
    cmake_for_windows,
    configure,
    script,
    toolkit,
)

pytestmark = pytest.mark.project

SHIM = f"-I{TOOLCHAINS / 'shims/mingw'}"
HEADERS = ["cmath", "complex", "vector", "memory"]
BODY = """
__global__ void kernel(double* x) {
  x[0] = std::isnan(x[1]) || std::signbit(x[2]) ? copysign(x[3], x[4]) : std::sqrt(x[5]);
}
double host(const std::vector<std::complex<double>>& z) {
  auto size = std::make_shared<double>(std::abs(z.at(0)));
  kernel<<<1, 1>>>(nullptr);
  return std::isinf(*size) ? 0 : std::copysign(*size, -1.0);
}
"""


def compile_for_windows(headers: list[str], body: str, *flags: str) -> Result:
    need("x86_64-w64-mingw32-g++")
    root = toolkit()
    Path("source.cu").write_text("".join(f"#include <{name}>\n" for name in headers) + body)
    target = ["--target=x86_64-w64-mingw32", f"--cuda-path={root}", "--cuda-gpu-arch=sm_75"]
    common = ["-std=c++20", "-O2", f"-isystem{root}/include/cccl", "-Wno-unknown-cuda-version"]
    return run(need("clang++-22"), *target, *common, *flags, "-c", "source.cu")


def test_fails_without_the_shim():
    fails(compile_for_windows(HEADERS, BODY), "math_functions.hpp", "error: redefinition of")


@pytest.mark.slow
@pytest.mark.parametrize("first", HEADERS)
def test_compiles_with_each_header_first(first):
    at = HEADERS.index(first)
    order = HEADERS[at:] + HEADERS[:at]
    succeeds(compile_for_windows(order, BODY, SHIM, "-Wall", "-Wextra", "-Werror"))


def test_compiles_windows_h_and_cooperative_groups():
    body = (
        "__global__ void k(int* x) { assert(*x); cooperative_groups::this_thread_block().sync(); }"
    )
    headers = ["windows.h", "cassert", "cooperative_groups.h"]
    succeeds(compile_for_windows(headers, body, SHIM, "-DUNICODE"))


@pytest.mark.parametrize("header", ["cuda_bf16.h", "cuda_fp8.h"])
def test_addresses_keep_their_64_bits(header):
    body = """
        #ifdef __LP64__
        #error
        #endif
        __global__ void k(__half2* a, __nv_bfloat162* b, size_t* c) {
          atomicAdd(a, __ldg(a + 1)), atomicAdd(b, __ldg(b + 1));
          *c = __cvta_generic_to_grid_constant(c);
        }"""
    ptx_only = ["--cuda-device-only", "-S", "--no-offload-arch=sm_75", "--offload-arch=sm_90"]
    ptx = succeeds(compile_for_windows([header], body, SHIM, *ptx_only, "-o-"), "to.param.u64")
    assert ptx.count("f16x2") == 2
    assert not re.search(r"\[%r\d", ptx)


@pytest.mark.slow
@pytest.mark.needs("clang++-22", "x86_64-w64-mingw32-g++", "wine")
def test_another_project_builds_and_starts():
    toolkit()
    cmake = cmake_for_windows()
    result = configure("clang-cuda-mingw", project="program", cmake=cmake, CUDAARCHS="75")
    if "needs NVIDIA's runtime DLL" in result.stdout:
        pytest.skip("no CUDA runtime for Windows (ci/setup mingw installs it)")
    succeeds(result)
    succeeds(run(cmake, "--build", "build"))
    emulator = cached("CMAKE_CROSSCOMPILING_EMULATOR").split(";")
    succeeds(run(*emulator, "build/program.exe"), "launch status")


@pytest.mark.parametrize(
    ("symbol", "is_emulated"),
    [("__emutls_v._ZSt11__once_call", True), ("_ZSt11__once_call", False)],
)
def test_thread_local_storage_follows_libstdcxx(symbol, is_emulated):
    """GCC 16, which MSYS2 has, is the first whose own is native."""
    Path("libstdc++.a").write_bytes(b"!<arch>\n\0%s\0" % symbol.encode())
    clang = script(Path("clang++"), f"echo '{Path.cwd()}/libstdc++.a'")
    Path("ask.cmake").write_text(f"""
        include("{TOOLCHAINS}/preflight/MinGW.cmake")
        set(samebrot_clang "{clang}")
        samebrot_mingw_emulates_tls(answer)
        message("${{answer}}")""")
    assert bool(succeeds(run("cmake", "-P", "ask.cmake")).strip()) == is_emulated
