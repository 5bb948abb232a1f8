"""nvcc drops what leads to a call of host code. The kit finds each one that the GPU can reach."""

import shlex
from pathlib import Path

import pytest
from build_folder import SOURCE
from commands import call, fails, need, run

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
HALF_VIRTUAL = """
    struct Shape { virtual int print(int x) { return x; } __device__ Shape(Base* b) : base(b) {}
                   __device__ Base* get_base() { return base; }  Base* base; };
    #pragma nv_exec_check_disable
    template <class T> __host__ __device__ int print(T* shape) { return shape->print(1); }
    template <class T> __device__ int use(T* t) { return t->base->get(1) + t->get_base()->get(2); }
"""
ABSTRACT = """
    struct Solid { __device__ Solid() {}  __device__ virtual int hit(int) const = 0; };
    struct Ball : Solid { __device__ int hit(int x) const override { return x; } };
    template <class T> __device__ int trace(const T* solid) { return solid->hit(1); }
    __global__ void render(int* p) { *p = trace<Solid>(new Ball); }
"""
# The slot of area is that of Ball::hit.
HELD = """
    struct Square { virtual int area() const { return 4; } };
    struct Holder { const Square* square; };
    template <class T> constexpr int area(T holder) { return holder.square->area(); }
"""
KERNEL = "__global__ void kernel(int* p) "

REFUSED = {
    "thrust": THRUST,
    "constexpr": f"""int on_host(int);
        constexpr int outer(int x) {{ return x > 0 ? on_host(x) : 0; }}
        {KERNEL}{{ *p = outer(*p); }}""",
    "system_header": f"""#include <algorithm>
        struct Less {{ bool operator()(int a, int b) const {{ return a < b; }} }};
        {KERNEL}{{ *p = std::min(p[1], p[2], Less()); }}""",
    "host_virtual": QUIET + HALF_VIRTUAL + KERNEL + "{ Shape shape(nullptr); *p = print(&shape); }",
    "beside_its_like": f"""{QUIET}{HALF_VIRTUAL}
        {KERNEL}{{ Base base; Shape shape(&base); *p = print(&shape); }}""",
    "held_virtual": ABSTRACT + HELD + KERNEL + "{ Square square; *p = area(Holder{&square}); }",
    "nested_virtual": f"""namespace n {{ template <class T> struct Tag {{}};
        template <class T> struct Nested {{ virtual int get() const {{ return 1; }} }}; }}
        #pragma nv_exec_check_disable
        template <class T> __host__ __device__ int use(const T& t) {{ return t.get(); }}
        {KERNEL}{{ n::Nested<n::Tag<int>> object; *p = use(object); }}""",
    "in_a_case": QUIET + KERNEL + "{ while (p[1]--) switch (*p) { case 2: *p = quiet(*p); } }",
    "virtual": QUIET + KERNEL + "{ Derived object; Base* base = &object; *p = base->get(*p); }",
    "pointer": QUIET + KERNEL + "{ auto* function = exported; *p = function(*p); }",
    "table": QUIET + "__device__ int (*table[])(int) = {exported};",
    "one_architecture": QUIET + KERNEL + "{\n#if __CUDA_ARCH__ == 750\n*p = quiet(*p);\n#endif\n}",
    "separable": QUIET,
}
SOUND = f"""#include <array>
    #include <optional>
    #include <variant>
    {QUIET}{HALF_VIRTUAL}{ABSTRACT}
    __global__ void throwing(int* p) {{
      *p = std::array<int, 2>{{1, 2}}.at(*p) + std::optional<int>(*p).value();
      *p = std::get<int>(std::variant<int, float>(*p));
    }}
    template <int (*Callback)(int)> __global__ void guarded(int* p) {{
      if (Callback) *p = Callback(*p);
      if (Callback == nullptr) return;
      *p = quiet(*p);
    }}
    template __global__ void guarded<nullptr>(int*);
    struct Abstract {{ __device__ virtual int get() const = 0; }};
    __device__ int beside(Shape&, const Abstract* other) {{ return other->get(); }}
    __global__ void two(int* p, Abstract* other) {{ Shape s(nullptr); *p = beside(s, other); }}
    int on_host_alone() {{ return Derived().get(1) + exported(2); }}
    {KERNEL}{{ Base object; Shape shape(&object); *p = use(&shape); }}"""


@pytest.mark.thorough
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


@pytest.mark.thorough
@pytest.mark.usefixtures("nvcc_on_path")
def test_flags_alone_find_them(moved_prefix, monkeypatch):
    flags = call(moved_prefix / "bin/samebrot", "flags").strip()

    def compile_with(source, *options):
        Path("file.cu").write_text(source)
        return run("nvcc", "-std=c++17", "-diag-suppress=20011", *options, "file.cu")

    message = "reaches a __host__ function"
    fails(compile_with(REFUSED["system_header"], *shlex.split(flags), "-c"), message)
    monkeypatch.setenv("NVCC_APPEND_FLAGS", flags)
    fails(compile_with(THRUST, "-ptx", "-arch=sm_90a"), message)
    fails(compile_with(QUIET, "-dc"), message)
    deep = """template <int N> const int deep = deep<N - 1>;
        template <> const int deep<0> = 0;  int bottom = deep<1100>;"""
    sound = compile_with(SOUND + deep, "-c", "--extended-lambda", "--ftemplate-depth=1200")
    assert (sound.returncode, sound.stdout) == (0, "")
    fails(compile_with("int broken = nothing;", "-c"), 'file.cu(1): error: identifier "nothing"')
    # The hook cannot see the option that makes this file valid.
    private = QUIET + "class Box { int x; }; __device__ int open(Box box) { return box.x; }"
    options = ["-diag-suppress=265", "-ptx", "-rdc=true"]
    fails(compile_with(private, *options), "could not compile this file with -G")
    monkeypatch.setenv("SAMEBROT_CHECK_HOST_CALLS", "OFF")
    assert compile_with(private, *options).returncode == 0


@pytest.mark.usefixtures("nvcc_on_path")
def test_flags_serve_another_host_compiler(build):
    command = [
        "nvcc",
        "-ccbin",
        need("clang++-22"),
        "-allow-unsupported-compiler",
        "-ptx",
        "file.cu",
    ]
    command += shlex.split(call(*build.command, "flags"))
    Path("file.cu").write_text(KERNEL + "{ *p = 1; }")
    call(*command)
    calls = "int on_host(); __host__ __device__ int both() { return on_host(); }"
    Path("file.cu").write_text(calls + KERNEL + "{ *p = both(); }")
    fails(run(*command), "calling a __host__ function")
