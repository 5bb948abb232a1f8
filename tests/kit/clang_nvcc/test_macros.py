"""A project's tests of the compiler see what they see under nvcc, unless they provide for clang."""

from pathlib import Path

import pytest
from build_folder import SOURCE
from commands import call, run, succeeds

pytestmark = [
    pytest.mark.linux,
    pytest.mark.cuda,
    pytest.mark.project,
    pytest.mark.needs("clang++-22"),
]

MACROS = """__NVCC__ __CUDACC__ __CUDACC_VER_MAJOR__ __CUDACC_VER_MINOR__ __CUDACC_VER_BUILD__
    __CUDA_API_VER_MAJOR__ __NVCC_DIAG_PRAGMA_SUPPORT__ __CUDA_ARCH__ __CUDA_ARCH_LIST__
    __CUDA_ARCH_SPECIFIC__ __CUDA_ARCH_FAMILY_SPECIFIC__ __CUDA_ARCH_FEAT_SM90_ALL __CUDACC_RDC__
    __CUDACC_DEBUG__ __CUDACC_EXTENDED_LAMBDA__ __CUDACC_RELAXED_CONSTEXPR__"""


def test_host_and_device_see_the_values_of_nvcc(nvcc, build):
    spelling = "#define TEXT(...) #__VA_ARGS__\n#define VALUE(...) TEXT(__VA_ARGS__)\n"
    Path("plain.cpp").write_text(
        spelling + "const char* plain = VALUE(__NVCC__ __CUDACC__ __CUDACC_VER_BUILD__);"
    )
    Path("values.cu").write_text(f"""{spelling}
        #include <cstdio>
        #pragma nv_diag_suppress 177
        extern const char* plain;
        __global__ void show() {{ printf("%s\\n", VALUE({MACROS})); }}
        int main() {{
          printf("%s\\n%s\\n", plain, VALUE({MACROS}));
          show<<<1, 1>>>();
          return cudaDeviceSynchronize();
        }}""")
    flags = ["-gencode=arch=compute_90a,code=compute_90a", "-gencode=arch=compute_80,code=sm_80"]
    flags += ["--extended-lambda", "-cudart=shared", "-Xcompiler=-Wall,-Werror"]
    printed = []
    for compiler in (nvcc, [build.toolkit / "bin/nvcc"]):
        call(*compiler, *flags, "values.cu", "plain.cpp")
        printed.append(call(*build.command, "emulate", "--", "./a.out"))
    assert printed[0] == printed[1]
    assert "900 800,900" in printed[0]


def taken(nvcc, header: str, *flags: str) -> list[str]:
    Path("choices.h").write_text(header)
    Path("main.cu").write_text('#include "choices.h"')
    output = call(*nvcc, "-nocudainc", *flags, "-E", "-Xcompiler=-P", "main.cu")
    return output.split()


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("#ifdef __NVCC__\nnvcc\n#else\nother\n#endif", "nvcc"),
        ("#ifdef __NVCC__\nnvcc\n#elif defined(__clang__)\nhost\n#endif", "nvcc"),
        ("#if __NVCC__\nnvcc\n#elif __HIP__\nhip\n#elif __clang__ && \\\n__CUDA__\nc\n#endif", "c"),
        ("#if defined(__CUDA__) && !defined(__NVCC__)\nclang\n#endif", "clang"),
        ("#ifdef __NVCC__ // not __CUDA__\nnvcc\n#elif 0 /* __CUDA__ */\n#endif", "nvcc"),
        ("#ifdef __NVCC__\nnvcc\n#endif\n#if __CUDA__ && __CUDACC_VER_MAJOR__\nc\n#endif", "c"),
        ("#if __CUDA__ && !(defined __CUDACC_RTC__ || defined __NVCC__)\nclang\n#endif", "clang"),
        ("#if __NVCC__ || __CUDA__\nboth\n#endif\n#ifdef __NVCC__\nnvcc\n#endif", "both nvcc"),
        ("#ifndef __CUDA__\nmanaged\n#endif\n#ifdef __NVCC__\nnvcc\n#endif", "nvcc"),
        ("#if !defined(__CUDA__)\nmanaged\n#endif\n#ifdef __NVCC__\nnvcc\n#endif", "nvcc"),
        # A branch that is chosen so, and a launch that is respelled, in one file.
        ("#ifdef __NVCC__\n#elif __CUDA__\nk<< <1,1>> >()\n#endif", "k<<< 1,1>>> ()"),
    ],
)
def test_only_a_file_with_a_path_for_clang_sees_no_nvcc(nvcc, header, expected):
    assert taken(nvcc, header) == expected.split()


def test_a_user_can_take_a_macro_back(nvcc):
    assert taken(nvcc, "#ifndef __NVCC__\nclang\n#endif", "-U__NVCC__") == ["clang"]


def test_commands_stay_the_same_for_ccache(nvcc, monkeypatch):
    monkeypatch.setenv("SAMEBROT_CACHE", str(Path("cache").absolute()))
    both = "#if defined(__NVCC__) || defined(__CUDA__)\n#endif\n#include <samebrot/cmath.hpp>\n"
    Path("both.cu").write_text(both)
    assert "-remap-file" not in call(*nvcc, f"-I{SOURCE}/include", "-dryrun", "-c", "both.cu")
    Path("either.cu").write_text("#if __NVCC__\n#elif __CUDA__\n#endif\n")
    command = succeeds(run(*nvcc, "-dryrun", "-c", "either.cu"), "-remap-file")
    assert call(*nvcc, "-dryrun", "-c", "either.cu") == command


def test_needs_no_cache(nvcc, monkeypatch):
    monkeypatch.setenv("SAMEBROT_CACHE", "/dev/null/cache")
    assert taken(nvcc, "#if __NVCC__\n#elif __CUDA__\nclang\n#endif") == ["clang"]


def test_eigen_takes_its_path_for_clang(nvcc):
    # It needs no -I there, so clang-nvcc must know where clang looks.
    if not Path("/usr/include/eigen3").exists():
        pytest.skip("no Eigen was found")
    Path("eigen.cu").write_text("""
        #include <eigen3/Eigen/Core>
        static_assert(EIGEN_COMP_NVCC == 0 && __NVCC__);
        __global__ void measure(float* x) { *x = Eigen::Vector2f(x[0], x[1]).norm(); }""")
    call(*nvcc, "-arch=sm_90", "-ptx", "eigen.cu")


def test_cutlass_gets_its_parameters_in_place(nvcc):
    Path("gemm.cu").write_text("""
        #ifndef CUTLASS_GRID_CONSTANT
        #define CUTLASS_GRID_CONSTANT
        #endif
        struct alignas(128) Map { long words[16]; };
        __global__ void gemm(CUTLASS_GRID_CONSTANT const Map map) {
          asm volatile("prefetch.tensormap [%0];" :: "l"(&map) : "memory");
        }""")
    ptx = call(*nvcc, "-arch=sm_90a", "-ptx", "gemm.cu", "-o", "-")
    assert "cvta.param" in ptx and ".local" not in ptx


def test_the_toolkit_offers_what_it_offers_nvcc_and_still_knows_clang(nvcc, build):
    Path("toolkit.cu").write_text(r"""
        #include <cooperative_groups.h>
        #include <cuda/std/type_traits>
        #if __CUDACC_VER_MAJOR__ >= 13
        static_assert(_CCCL_CUDA_COMPILER(CLANG) && !_CCCL_CUDA_COMPILER(NVCC) && __NVCC__);
        #endif
        template <class T> struct Holder {};
        __global__ void show() { printf("%u\n", cooperative_groups::this_cluster().num_blocks()); }
        int main() {
          const auto both = [] __host__ __device__() { return 1; };
          using Both = decltype(both);
          static_assert(__nv_is_extended_host_device_lambda_closure_type(Both));
          static_assert(!__nv_is_extended_host_device_lambda_closure_type(Holder<Both>));
          static_assert(!__nv_is_extended_device_lambda_closure_type(Both));
          show<<<1, 1>>>();
          return cudaDeviceSynchronize();
        }""")
    call(*nvcc, "-arch=sm_90", "--extended-lambda", "-cudart=shared", "toolkit.cu")
    assert call(*build.command, "emulate", "--", "./a.out") == "1\n"
