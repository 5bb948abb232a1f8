"""Programs that clang builds only with the plug-in or a flag mean what they mean with nvcc."""

from pathlib import Path

import pytest
from commands import call, fails, need, run, succeeds

pytestmark = [pytest.mark.linux, pytest.mark.cuda, pytest.mark.project, pytest.mark.thorough]

MANAGED = """
#include <cstdio>
struct Pair { int first; double second; };
__managed__ int count = 3;
__device__ __managed__ Pair pairs[4];
namespace { __managed__ bool is_done; }
static __managed__ int unused_by_host;
struct Early { int seen = count; } early;
__global__ void step(int* also) {
  atomicAdd(&count, 1), pairs[threadIdx.x].second = pairs[0].first + threadIdx.x;
  is_done = true, unused_by_host = atomicAdd(also, 0) > 0;
}
int main(int words, char**) {
  pairs[0].first = 10, count *= 2;
  step<<<1, 4>>>(words > 1 ? &pairs[1].first : &count);
  const int failed = cudaDeviceSynchronize();
  int copy = 0;
  cudaMemcpyFromSymbol(&copy, count, sizeof copy);
  printf("%d %d %d %g %d %zu\\n", early.seen, count, copy, pairs[3].second, is_done, sizeof pairs);
  return failed;
}"""

SHARED = """
#include <cstdio>
#include <cuda/barrier>
struct Loud {
  int value;
  __device__ Loud() { printf("constructed "); }
  __device__ ~Loud() { printf("destroyed "); }
};
struct Preset { int value = 66; };
namespace outer { __shared__ Preset whole_file; }
template <class T> struct alignas(32) Untouched { T values[5] = {}; };
struct Member { __device__ int get() { __shared__ Loud a, b[2]; a.value = 1; return a.value; } };
template <class T> __global__ void kernel() {
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  __shared__ T kept[2];
  __shared__ __align__(64) Untouched<T> untouched;
  if (threadIdx.x == 0) init(&barrier, blockDim.x), outer::whole_file.value = 5;
  __syncthreads();
  [] { kept[threadIdx.x].value = threadIdx.x + 7; }();
  barrier.arrive_and_wait();
  if (threadIdx.x == 1) return;
  const int misplaced = (size_t)&untouched % 64;
  printf("%d %d %d %d\\n", kept[1].value, outer::whole_file.value, Member().get(), misplaced);
}
int main() { kernel<Loud><<<1, 2>>>(); return cudaDeviceSynchronize(); }"""

REDECLARED = """
#include <cstdio>
int one();
__host__ __device__ int one() { return 1; }
__host__ __device__ int two();
int two() { return 2; }
struct Plain { int three(), six(); __device__ int five(); __host__ __device__ Plain(); int value; };
__host__ __device__ int Plain::three() { return value; }
int Plain::five() { return threadIdx.x + 5; }
__device__ int Plain::six() { return threadIdx.x + 6; }
Plain::Plain() : value(3) {}
template <class T> struct Box { template <int N> T get() const; T get(T) const { return 0; } };
template <class T> template <int N> __host__ __device__ T Box<T>::get() const { return N; }
__host__ __device__ void show() {
  printf("%d%d%d%d ", one(), two(), Plain().three(), Box<int>().get<4>());
}
__global__ void kernel() { show(), printf("%d%d", Plain().five(), Plain().six()); }
int main() { show(), fflush(stdout), kernel<<<1, 1>>>(); return cudaDeviceSynchronize(); }"""

DEVICE_UNDER_ARCH = """
#include <cstdio>
#ifdef __CUDA_ARCH__
#define BOTH __host__ __device__
#else
#define BOTH
#endif
BOTH inline int twice(int x) { return 2 * x; }
struct Half { int value; BOTH Half(int x) : value(x / 2) {} BOTH int get() { return value; } };
__global__ void kernel() { printf("%d %d\\n", twice(21), Half(8).get()); }
int main() { kernel<<<1, 1>>>(); return cudaDeviceSynchronize() + twice(0); }"""

ADDRESSES = """
#include <cstdio>
__managed__ int first = 1, more[3] = {2, 3, 4};
int* second = &more[1];
struct Early { int seen = *second; } early;
__global__ void add(int* to, int amount) { *to += amount; }
int main() {
  struct { int *to, amount; } launch = {more, 10};
  void* arguments[] = {&launch.to, &first};
  int* all[] = {&first, more, more + 2, second};
  cudaLaunchKernel((void*)add, 1, 1, arguments), cudaDeviceSynchronize();
  for (int* each : all) printf("%d ", *each);
  printf("%d", early.seen + launch.amount);
}"""

WITHOUT_TEMPLATE = """
#include <cstdio>
namespace outer {
template <class T> struct Box {
  int size = 2;
  template <int N> struct Inner { int value = N; };
  template <int N> static __device__ int add(int n) { return n + N; }
  template <int N> static __device__ int add(int n, int m) { return n + m + N; }
  template <int N> __device__ int times(int n) { return n * N; }
};
}
template <class B, class T, int N> __global__ void kernel() {
  B box, *pointer = &box;
  typename B::Inner<N> inner = {box.size < N};
#define SHOW(number) printf("%d ", number)
  SHOW(outer::Box<T>::add<N>(1)), SHOW(outer::Box<char[(N > 1) + N == 5]>::add<N>(2));
#define ADD(number) decltype(box)::add<N>(number)
  auto product = box.times<N>(2);
  SHOW(product), SHOW(ADD(3)), SHOW(box.size < N > (0));
  printf("%d %d %d", B::add<N>(1, 2), pointer->add<N>(box.add<N>(box.size < 3)), inner.value);
}
int main() { kernel<outer::Box<int>, int, 4><<<1, 1>>>(); return cudaDeviceSynchronize(); }"""

LAX = """
#include <cstdio>
enum class Size { small = 3 };
enum class Size chosen = Size::small;
struct Plain { template <class T> static __device__ T same(T value) { return value; } };
__device__ int nothing(int* n) { if (*n > 9) return; *n += 1; }
int set_to_seven(int* n) { *n = 7; }
int of_host() { int n; set_to_seven(&n); return n; }
__host__ __device__ int unused_by_kernels() { return of_host(); }
__host__ __device__ int used() { static int calls; return ++calls; }
template <class T> __global__ void kernel(double wide) {
  int narrow[] = {wide}, set = 0;
  asm("mov.b32 %0, 9;" : "=r"((unsigned)set));
  nothing(narrow), used();
  printf("%d %d %d %d", T::template same(narrow[0]), set, 5 < set < 3, used());
}
int main() {
  printf("%d %d ", unused_by_kernels(), (int)chosen), fflush(stdout), kernel<Plain><<<1, 1>>>(1.5);
  return cudaDeviceSynchronize();
}"""

UNUSED_TEMPLATES = """
#include <cstdio>
__device__ int which(long) { return 1; }
template <class T> struct Rotten {
  int limbs;
#ifdef __CUDA_ARCH__
  __device__ int never() { lor = limb<T>(this->typo); return which(limbz) + [] { return no; }(); }
#endif
  __device__ int used() { return which(0); }
};
#ifdef __CUDA_ARCH__
template <class T> __device__ void old() { Missing x; x.y = unknown(threadIdx.x); }
#endif
__device__ int which(int) { return 2; }
__global__ void kernel() { printf("%d", Rotten<int>().used()); }
int main() { kernel<<<1, 1>>>(); return cudaDeviceSynchronize(); }"""

PRAGMA_IN_MACRO = """
#include <cstdio>
#ifdef __CUDA_ARCH__
#define UNROLL #pragma unroll
#else
#define UNROLL
#endif
__global__ void kernel() {
  UNROLL
  for (int i = 0; i < 2; ++i) printf("%s:%d ", __FILE__, __LINE__);
}
int main() { kernel<<<1, 1>>>(); return cudaDeviceSynchronize(); }"""

SPECIALISED = """
#include <cstdio>
template <class T> __host__ __device__ int both(T) { return 1; }
template <> __device__ int both(char) { return 2; }
template <> int both(short) { return 3; }
template <class T> __device__ int device(T) { return 4 + threadIdx.x; }
template <> __host__ __device__ int device(char) { return 5; }
template <class T> struct Base { int first = 6; __device__ int plus(T n) { return first + n; } };
template <class T> struct Derived : Base<T> { __device__ int get(T n) { return plus(n); } };
__global__ void kernel() {
  printf("%d%d%d%d%d", both(0), both('a'), device(0), device('a'), Derived<int>().get(1));
}
int main() {
  printf("%d%d ", both(0), both(short{})), fflush(stdout), kernel<<<1, 1>>>();
  return cudaDeviceSynchronize();
}"""

DECLARED_UNDER_ARCH = """
#include <cstdio>
static __managed__ int unused_by_host = 4;
namespace outer {
#ifdef __CUDA_ARCH__
__device__ void atomicMin(float* least, float value) { *least = fminf(*least, value); }
#endif
template <class T> __global__ void kernel(T value) {
  atomicMin(&value, T(unused_by_host));
  printf("%g", value);
}
}
int main() { outer::kernel<<<1, 1>>>(5.f); return cudaDeviceSynchronize(); }"""

CLUSTERS = """
#include <cooperative_groups.h>
#include <cstdio>
__device__ void tell() {
  const dim3 size = cooperative_groups::this_cluster().dim_blocks();
  if (blockIdx.x + blockIdx.y == 0) printf("%ux%u ", size.x, size.y);
}
__global__ void __cluster_dims__(2, 3, 1) __launch_bounds__(32) fixed() { tell(); }
template <unsigned n> static __global__ __cluster_dims__(2 * n) void sized() { tell(); }
__global__ void __cluster_dims__() open() { tell(); }
int main() {
  fixed<<<dim3(4, 3), 1>>>();
  sized<1><<<4, 1>>>();
  sized<2><<<4, 1>>>();
  cudaDeviceSynchronize();
  open<<<4, 1>>>();
  printf("%d", cudaGetLastError() == cudaErrorInvalidClusterSize);
}"""

PROGRAMS = {
    "clusters": (CLUSTERS, "2x3 2x1 4x1 1"),
    "declared-under-arch": (DECLARED_UNDER_ARCH, "4"),
    "specialised": (SPECIALISED, "13 12457"),
    "unused-templates": (UNUSED_TEMPLATES, "1"),
    "pragma-in-macro": (PRAGMA_IN_MACRO, "k.cu:10 k.cu:10 "),
    "lax": (LAX, "7 3 2 9 1 2"),
    "without-template": (WITHOUT_TEMPLATE, "5 6 8 7 1 7 9 1"),
    "addresses": (ADDRESSES, "1 3 4 3 13"),
    "managed": (MANAGED, "3 10 10 13 1 64\n"),
    "shared": (SHARED, "8 5 1 0\n"),
    "redeclared": (REDECLARED, "1234 1234 56"),
    "device-under-arch": (DEVICE_UNDER_ARCH, "42 4\n"),
}
FLAGS = ("-arch=sm_90", "-cudart=shared", "-w")


@pytest.fixture(autouse=True)
def clang_with_headers():
    resources = Path(call(need("clang++-22"), "-print-resource-dir").strip())
    if not (resources.parents[2] / "include/clang/Sema").exists():
        pytest.skip("clang's own headers are not installed")


def emulated(build):
    return call(*build.command, "emulate", "--", "./a.out")


@pytest.mark.parametrize(("source", "expected"), PROGRAMS.values(), ids=PROGRAMS)
def test_both_compilers_give_the_same(nvcc, build, source, expected):
    Path("k.cu").write_text(source)
    for compiler in ([build.toolkit / "bin/nvcc", f"-L{build.toolkit}/lib"], nvcc):
        assert "error" not in call(*compiler, *FLAGS, "k.cu")
        assert emulated(build) == expected


def test_files_of_relocatable_code_share_a_managed_variable(nvcc, build):
    Path("k.cu").write_text(MANAGED.replace("int main(", "int run("))
    Path("main.cu").write_text("""
        extern __managed__ int count;
        int run(int, char**);
        int main() { count = 20; return run(1, nullptr); }""")
    assert "warning" not in call(*nvcc, *FLAGS, "-O2", "-rdc=true", "main.cu", "k.cu")
    assert emulated(build) == "3 44 44 13 1 64\n"


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("__managed__ int n; thread_local int* address = &n;", "n cannot be used where"),
        ("int one() { return 1; } __global__ void k() { one(); }", "call to __host__ function"),
        (
            "int f(); __host__ __device__ int g() { return f(); } __global__ void k() { g(); }",
            "reference to __host__ function",
        ),
        (
            "template <class T> __global__ void k(T* n) { *n = typo; } auto f = k<int>;",
            "undeclared identifier 'typo'",
        ),
        (
            "template <class T> auto f(T) { return typo; } int main() { f(1); }",
            "undeclared identifier 'typo'",
        ),
        (
            "template <class T> struct A { void f() { typo(); } }; template struct A<int>;",
            "undeclared identifier 'typo'",
        ),
        ("#define BAD #pragma unroll\nint n = BAD;", "expected expression"),
        ("struct T { int n = 0; }; __global__ void k() { __shared__ T t{3}; }", "error"),
    ],
)
def test_wrong_programs_stay_wrong(nvcc, source, complaint):
    Path("k.cu").write_text(source)
    assert "install" not in fails(run(*nvcc, "-c", "k.cu"), complaint)


def test_a_warning_that_the_user_made_an_error_stays_one(nvcc):
    Path("k.cpp").write_text("int set(int n) { if (n = 1) return 2; return n; }")
    fails(run(*nvcc, "-Xcompiler", "-Werror", "-c", "k.cpp"), "-Wparentheses")


def test_only_the_last_attempt_is_printed(nvcc):
    Path("k.cu").write_text("__managed__ int only_once;")
    assert call(*nvcc, "-E", "k.cu").count("only_once") == 1
    assert call(*nvcc, "-M", "k.cu").count("k.o: k.cu") == 1
    assert call(*nvcc, "-E", "-MD", "k.cu").count("only_once") == 1
    assert Path("k.d").read_text().startswith("k.o: k.cu")


def test_a_mended_header_keeps_its_other_corrections(nvcc, build):
    Path("box.cuh").write_text(WITHOUT_TEMPLATE.replace("<<<1, 1>>>", "<< <1, 1 >> >"))
    Path("k.cu").write_text('#include "box.cuh"')
    call(*nvcc, *FLAGS, "-Xcompiler", "-fcolor-diagnostics", "-rdc=true", "k.cu")
    assert emulated(build) == PROGRAMS["without-template"][1]


def test_a_comma_is_added_in_the_macro_of_another_file(nvcc):
    Path("sum.cuh").write_text(
        '#define ADD(n) asm("add.s32 %0, %1, %2;" : "=r"(n[0]) : "r"(n[1]) "r"(n[2]))'
    )
    Path("k.cu").write_text('#include "sum.cuh"\n__global__ void add(int* n) { ADD(n); }')
    call(*nvcc, "-ptx", "k.cu")
    assert "add.s32" in Path("k.ptx").read_text()


def test_the_launcher_tries_again_too(nvcc, build):
    Path("k.cu").write_text(MANAGED)
    clang = need("clang++-22")
    shims = Path(__file__).parents[3] / "toolchains/shims/clang"
    command = [clang, f"--cuda-path={build.toolkit}", "--cuda-gpu-arch=sm_90", f"-I{shims}", "-w"]
    command += ["--cuda-include-ptx=all", "-x", "cuda", "-c", "k.cu", "-o", "k.o"]
    succeeds(run(nvcc[0], "--launch", clang, build.toolkit, "env", *command))
    call(*nvcc, *FLAGS, "k.o")
    assert emulated(build) == PROGRAMS["managed"][1]
