"""A source means with samebrot/cmath.hpp before it what it meant without."""

import re
import shlex
from pathlib import Path

import pytest
from build_folder import SOURCE
from commands import call, fails, need, run

pytestmark = [pytest.mark.linux, pytest.mark.project]

KIT = [f"-I{SOURCE / 'include'}", "-include", "samebrot/cmath.hpp"]
# For some of these arguments the C library's erf differs from ours in the last bit.
ERF_IS_OURS = """
    for (int step = 1; step < 200; ++step) {
      const double x = step * argc / 99.0;
      if (erf(x) != samebrot::cmath::erf(x) || ::erf(x) != samebrot::cmath::erf(x)) return 1;
    }"""

# Each exits with 0.
PROGRAMS = {
    "library_macros": """
        #define _GLIBCXX_ASSERTIONS 1
        #define _GLIBCXX_USE_CXX11_ABI 0
        #define _FILE_OFFSET_BITS 64
        #define __STDCPP_WANT_MATH_SPEC_FUNCS__ 1
        #include <cmath>
        #include <csignal>
        #include <string>
        #include <unistd.h>
        #include <vector>
        static_assert(sizeof(std::string) == sizeof(char*) && __USE_FILE_OFFSET64);
        int main() {
          std::signal(SIGABRT, [](int) { _exit(0); });
          std::vector<int> numbers;
          numbers.reserve(8);
          numbers[3] = 1;
          return 1;
        }""",
    "names_without_cmath": """
        #include <fstream>
        #if defined(FP_ILOGB0) || defined(fminf)
        #error
        #endif
        int y0, y1, j1, fmaxf;
        std::ofstream log;
        struct exp {};
        static int log2(int x) { return x == 1000 ? 9 : 0; }
        static double round(double) { return 7; }
        int main() { return y0 + y1 + j1 + fmaxf + (log2(1000.0) != 9) + (round(1) != 7); }""",
    "overloads_around_cmath": """
        static int log2(int) { return 42; }
        #include <cmath>
        static int pow(int, int) { return 43; }
        inline float fminf(float, float) { return 44; }
        static_assert(sizeof(exp(1.0F)) == sizeof(double) && sizeof(__builtin_exp(1.0F)) == 8);
        int main() {
          return log2(8) != 42 || ::log2(8.0) != 3 || std::log2(8.0) != 3 || pow(2, 3) != 43 ||
                 ::pow(2.0, 3.0) != 8 || fminf(1, 2) != 44 || std::ilogb(0.0) != FP_ILOGB0;
        }""",
    "macros_after_cmath": """
        #include <cmath>
        #if defined(fminf) || defined(fmaxf)
        #error
        #endif
        namespace vectors {
        using ::fminf;
        struct Vector { Vector(float) {} };
        Vector fminf(Vector a, Vector) { return a; }
        static_assert(sizeof(fminf(1.0F, 2.0F)) == sizeof(float));
        }
        #define sqrt sqrtf
        #define logf(...) 7
        static_assert(sizeof(__builtin_sqrt(2.0)) == sizeof(double));
        int main(int one, char**) { return __builtin_logf(one) != 0; }""",
    "errno_and_signgam": """
        #include <cerrno>
        #include <cmath>
        #define ERRNO_OF(call) (errno = 0, sink = call, errno)
        #define SIGN_OF(x) (sink = std::lgamma(x), signgam)
        volatile double sink;
        int main(int one, char**) {
          return ERRNO_OF(std::sqrt(-one)) != EDOM || ERRNO_OF(logf(one - 1)) != ERANGE ||
                 ERRNO_OF(pow(10, 400 * one)) != ERANGE || ERRNO_OF(sin(HUGE_VAL * one)) != EDOM ||
                 ERRNO_OF(exp(HUGE_VAL * one)) != 0 || ERRNO_OF(fmod(one, NAN)) != 0 ||
                 SIGN_OF(-0.5 * one) != -1 || SIGN_OF(-1.5F * one) != 1 ||
                 SIGN_OF(-2.5F * one) != -1 || SIGN_OF(one) != 1 || SIGN_OF(-0.0 * one) != -1;
        }""",
    "macros_around_cmath": """
        #define x 1 +
        #define n 100
        #define Real int
        #define y1 hidden_y1
        #include <math.h>
        #undef y1
        int y1;
        int main() { return y1 + (x n != 101) + (sqrt(4) != 2); }""",
}

OWN_DEFINITIONS = [
    "double round(double) { return 7; }  double a = round(1.0);",
    "inline float log2f(float) { return 7; }  float b = log2f(1);",
    "double exp10(double) { return 7; }  double c = exp10(1.0);",
    "float j0f(float) { return 7; }  float d = j0f(1);",
]


def lines_with_errors(result):
    return {int(line) for line in re.findall(r"main\.cu[:(](\d+)[:)].*error", result.stdout)}


@pytest.fixture(params=["g++", "clang++-22"])
def compiler(request):
    return [need(request.param), "-std=c++17", "-Wall", "-Werror", "-fno-builtin"]


@pytest.mark.thorough
@pytest.mark.parametrize("name", PROGRAMS)
def test_same_meaning(compiler, name):
    Path("main.cpp").write_text(PROGRAMS[name])
    for flags in ([], KIT):
        call(*compiler, *flags, "main.cpp")
        call("./a.out")


def test_own_fminf_counts_as_it_did_with_builtins(compiler):
    Path("main.cpp").write_text("""#include <cmath>
        inline float fminf(float, float) { return 44; }
        template <class Function> float apply(Function function) { return function(1, 2); }
        int main(int one, char**) { return fminf(one, 2) + apply(fmaxf); }""")
    statuses = []
    for flags in ([], KIT):
        call(*compiler[:-1], *flags, "main.cpp")
        statuses.append(run("./a.out").returncode)
    assert statuses[0] == statuses[1]


def test_macros_of_the_command_line(compiler):
    headers = [
        *SOURCE.glob("include/samebrot/*math/**/*.hpp"),
        SOURCE / "include/samebrot/math.hpp",
    ]
    code = re.sub(r"//.*", "", "".join(header.read_text() for header in headers))
    names = sorted(set(re.findall(r"\b(?:[A-Z][a-z0-9]*|[a-z])\b", code)))
    Path("main.cpp").write_text("".join(f"static_assert({name} == 5);" for name in names))
    call(*compiler, *KIT, *(f"-D{name}=5" for name in names), "-fsyntax-only", "main.cpp")


def test_what_gcc_takes_for_a_constant():
    Path("main.cpp").write_text("""#include <cmath>
        static_assert(std::atan2(1.0, 0.0) == M_PI / 2 && std::tan(0.0F) == 0);""")
    call(need("g++"), "-std=c++17", *KIT, "-fsyntax-only", "main.cpp")


@pytest.mark.parametrize("optimisation", ["-O0", "-O2"])
def test_a_function_declared_again_is_ours(compiler, optimisation):
    Path("main.cpp").write_text(f"""#include <cmath>
        extern "C" double erf(double);
        extern "C" float erff(float);
        int main(int argc, char**) {{ {ERF_IS_OURS} }}""")
    call(*compiler[:-1], optimisation, "-ffp-contract=off", *KIT, "main.cpp")
    call("./a.out")


def test_a_function_defined_again_is_not_passed_over(compiler):
    Path("main.cpp").write_text("#include <cmath>\ndouble round(double) { return 7; }")
    fails(run(*compiler, *KIT, "-c", "main.cpp"), "redefinition")


@pytest.mark.cuda
def test_own_functions_in_cuda(cuda_compiler, build, device):
    Path("main.cu").write_text(f"""
        #include <algorithm>
        extern "C" double erf(double);
        __host__ __device__ int log2(int) {{ return 42; }}
        double pow(double, int) {{ return 43; }}
        #if defined(__CUDA__)
        double norm(int, const double*) {{ return 44; }}
        float max(float, float) {{ return 45; }}
        #endif
        template <class To> __host__ __device__ To round(double x) {{ return x; }}
        template <class T> __host__ __device__ char exp10(T) {{ return 0; }}
        static_assert(sizeof(round<int>(2.5)) == 4 && sizeof(exp10<float>(2.5F)) == 1);
        namespace with_std {{
        using namespace std;
        static_assert(sizeof(max<int>(1.5, 2.5)) == 4 && sizeof(max<long>(1, 2)) == sizeof(long));
        }}
        __host__ __device__ int check(int argc) {{ {ERF_IS_OURS} return log2(8) != 42; }}
        __global__ void check_on_device(int argc, int* status) {{ *status = check(argc); }}
        int main(int argc, char**) {{
          int* status = nullptr;
          cudaMallocManaged(&status, sizeof *status);
          *status = 1;
          check_on_device<<<1, 1>>>(argc, status);
        #if defined(__CUDA__)
          if (norm(0, nullptr) != 44 || max(1.0F, 2.0F) != 45) return 1;
        #endif
          return cudaDeviceSynchronize() || *status || check(argc) || pow(2.0, 3) != 43;
        }}""")
    kit = shlex.split(call(*build.command, "flags"))
    call(*cuda_compiler, "-std=c++17", "-arch=compute_75", "-DReal=double", *kit, "main.cu")
    call(*device.command("./a.out"))


@pytest.mark.cuda
def test_a_function_defined_again_in_cuda(cuda_compiler, build):
    Path("main.cu").write_text("\n".join(OWN_DEFINITIONS))
    kit = shlex.split(call(*build.command, "flags"))
    result = run(*cuda_compiler, "-std=c++17", *kit, "-c", "main.cu")
    assert lines_with_errors(result) == {1, 2, 3, 4}


@pytest.mark.cuda
def test_a_function_defined_again_in_cuda_on_mingw(build):
    need("x86_64-w64-mingw32-g++-posix")
    Path("main.cu").write_text("\n".join([*OWN_DEFINITIONS, 'extern "C" double erf(double);']))
    compiler = [need("clang++-22"), "--target=x86_64-w64-mingw32", "-std=c++17", "-O2", "-Werror"]
    compiler += [f"-I{SOURCE / 'toolchains/shims' / name}" for name in ("mingw", "clang")]
    compiler += [f"--cuda-path={build.toolkit}", "-Wno-unknown-cuda-version", "--cuda-host-only"]
    assert lines_with_errors(run(*compiler, *KIT, "-fsyntax-only", "main.cu")) == {1, 2, 3, 4}


def test_names_are_taken_late_on_mingw():
    compiler = [need("x86_64-w64-mingw32-g++-posix"), "-std=c++17", "-fno-builtin", "-c", *KIT]
    compiler += [f"-I{SOURCE / 'toolchains/shims/cmath'}", "-DSAMEBROT_CMATH_HAS_SHIMS"]
    Path("without.cpp").write_text(PROGRAMS["names_without_cmath"])
    Path("with.cpp").write_text("""#define _USE_MATH_DEFINES
        extern "C" {
        #include <math.h>
        }
        static_assert(exp(M_PI) == samebrot::cmath::exp(M_PI));
        extern "C" double erf(double);
        double call(double x) { return erf(x) + std::exp(x); }""")
    call(*compiler, "without.cpp", "with.cpp")
    assert not {"erf", "exp"} & set(call("nm", "-u", "with.o").split())
