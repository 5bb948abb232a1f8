"""nvcc drops what leads to a call of host code. The kit finds each one that the GPU can reach."""

from pathlib import Path

import pytest
from build_folder import SOURCE
from commands import call, fails, run

pytestmark = [pytest.mark.linux, pytest.mark.cuda, pytest.mark.project]

QUIET = """
    int on_host(int);
    #pragma nv_exec_check_disable
    template <class T> __host__ __device__ T quiet(T x) { return on_host(x); }
    struct Base { __host__ __device__ virtual int get(int x) { return x; } };
    struct Derived : Base { __host__ __device__ int get(int x) override { return quiet(x); } };
    __host__ __device__ int exported(int x) { return quiet(x); }
"""
THRUST = """
    #include <thrust/iterator/counting_iterator.h>
    #include <thrust/iterator/transform_iterator.h>
    struct Times6 { int operator()(int n) const { return 6 * n; } };
    template <class Iterator> __global__ void seventh(Iterator it, int* out) { *out = it[7]; }
    void launch(int* out) {
      const thrust::counting_iterator<int> numbers(0);
      seventh<<<1, 1>>>(thrust::make_transform_iterator(numbers, Times6()), out);
    }"""
KERNEL = "__global__ void kernel(int* p) "

REFUSED = {
    "thrust": THRUST,
    "constexpr": f"""int on_host(int);
        constexpr int outer(int x) {{ return x > 0 ? on_host(x) : 0; }}
        {KERNEL}{{ *p = outer(*p); }}""",
    "virtual": QUIET + KERNEL + "{ Derived object; Base* base = &object; *p = base->get(*p); }",
    "pointer": QUIET + KERNEL + "{ auto* function = exported; *p = function(*p); }",
    "table": QUIET + "__device__ int (*table[])(int) = {exported};",
    "one_architecture": QUIET + KERNEL + "{\n#if __CUDA_ARCH__ == 750\n*p = quiet(*p);\n#endif\n}",
    "separable": QUIET,
}
SOUND = f"""{QUIET}
    int on_host_alone() {{ return Derived().get(1) + exported(2); }}
    {KERNEL}{{ Base object; Base* base = &object; *p = base->get(*p); }}"""


def test_every_way_to_host_code(consumer):
    lines = ["cmake_minimum_required(VERSION 3.25)", "project(calls CUDA)"]
    for name, source in (REFUSED | {"sound": SOUND}).items():
        Path(f"{name}.cu").write_text(source)
        lines.append(f"add_library({name} OBJECT {name}.cu)")
    lines.append("set_property(TARGET separable PROPERTY CUDA_SEPARABLE_COMPILATION ON)")
    lines.append("set_property(TARGET one_architecture PROPERTY CUDA_ARCHITECTURES 75-real 120)")
    Path("CMakeLists.txt").write_text("\n".join(lines))
    toolchain = SOURCE / "toolchains/nvcc.cmake"
    call("cmake", "-B", "build", "--toolchain", toolchain, "-DSAMEBROT_PORTABLE=ON")

    call("cmake", "--build", "build", "-t", "sound")
    for name in REFUSED:
        fails(run("cmake", "--build", "build", "-t", name), "reaches a __host__ function")
