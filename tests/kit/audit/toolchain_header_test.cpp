// Which paths are a compiler's or a toolkit's, and which the user's.
#include "ptx/toolchain_header.hpp"

#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>
#include <string>

namespace samebrot::ptx {
namespace {

namespace fs = std::filesystem;

TEST_CASE("another machine's toolchain is known by its folders and names") {
  for (const std::string path :
       {"/usr/include/cub/warp.cuh", "/usr/local/cuda-12.4/include/cub/warp.cuh",
        "/usr/lib/llvm-22/lib/clang/22/include/__clang_cuda_math.h", "include/c++/12/complex",
        "/env/bin/../targets/sbsa-linux/include/thrust/complex.h",
        "/venv/lib/python3.12/site-packages/nvidia/cu13/include/cccl/cub/warp.cuh",
        "/any/bin/..//include/curand_normal.h", "/any/include/sm_20_atomic_functions.hpp",
        "any/include/crt/mma.hpp", "/any/include/cuda_bf16.hpp",
        R"(C:\Program Files\NVIDIA GPU Computing Toolkit\CUDA\v13.0\include\cuComplex.h)",
        R"(C:\VS\VC\Tools\MSVC\14.44\include\cmath)"}) {
    CAPTURE(path);
    CHECK(is_toolchain_header(path, ""));
  }
}

TEST_CASE("a user's folder is not a toolchain's for a likeness of name") {
  for (const std::string path :
       {"/home/me/app-linux/include/force.cuh", "/usr/local/cuda-samples/include/force.cuh",
        "/usr/local/cuda/samples/nbody.cu", "/home/me/tv/include/crt/scanline.cuh",
        "/home/me/MSVC/app.cu", "/home/me/cuda/include/cuda_utils.hpp", "/home/me/lib/clang/app.cu",
        "/home/me/include/c++/force.cuh", "/home/me/bin/../include/force.cuh", "\xFF\xFE.cu"}) {
    CAPTURE(path);
    CHECK_FALSE(is_toolchain_header(path, ""));
  }
}

TEST_CASE("a toolkit on this machine is known wherever it is") {
  const fs::path home = fs::current_path() / "toolchain_header";
  for (const char* file : {"any/include/crt/host_config.h", "any/include/cub/warp.cuh",
                           "any/app/include/force.cuh", "any/app/main.cu"}) {
    fs::create_directories((home / file).parent_path());
    std::ofstream(home / file) << '\n';
  }
  const std::u8string utf8 = home.generic_u8string();
  const std::string top(utf8.begin(), utf8.end());
  const std::string source = top + "/any/app/main.cu";

  CHECK(is_toolchain_header(top + "/any/include/cub/warp.cuh", source));
  CHECK_FALSE(is_toolchain_header(top + "/any/app/include/force.cuh", source));
  CHECK_FALSE(is_toolchain_header(top + "/any/include/../app/main.cu", source));
  SUBCASE("by the shortened paths that clang gives") {
    CHECK(is_toolchain_header("include/cub/warp.cuh", source));
    CHECK(is_toolchain_header("toolchain_header/any/include/cub/warp.cuh", "/elsewhere/main.cu"));
    CHECK_FALSE(is_toolchain_header("include/force.cuh", source));
  }
  fs::remove_all(home);
}

}  // namespace
}  // namespace samebrot::ptx
