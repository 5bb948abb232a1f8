# What each preset's tests may skip. Any other skip is a failure: see support/SamebrotSkips.cmake.
set(preset "${SAMEBROT_PRESET}")
if(NOT preset MATCHES "^(cpu|nvcc|clang|visual-studio)")
  # We cannot know what a build of someone else's making should have.
  expect_skips(TESTS * REASONS *)
  return()
endif()

# Every preset: what depends on the machine.
expect_skips(LABELS gpu)
expect_skips(REASONS "*needs a GPU*")
expect_skips(TESTS golden.avx2 golden.avx512)
expect_skips(REASONS "*nothing here makes them differ" "this toolkit knows the new glibc"
  "every CMake here is new enough" "nvcc shares its folder with g++")
# ci/setup never installs the first, and conda-forge packages the second apart from clang.
expect_skips(REASONS "clang++-14 is not installed" "clang-cl-22 is not installed")

# Every preset: the tools that `ci/setup <preset>` leaves out.
expect_skips(UNLESS_SET_UP preflight-tests
  REASONS "clangd-22 is not installed" "*/cmake is not installed")
expect_skips(UNLESS_SET_UP preflight-tests clang-19-cuda-12 nvcc-clang-host cpu-tsan
  REASONS "clang++-19 is not installed")
expect_skips(UNLESS_SET_UP preflight-tests clang-19-cuda-12 nvcc-12
  REASONS "no CUDA 12 toolkit*" "no toolkit has libcudart.so.12" "*/cuda-12.4/bin/nvcc is not installed")
expect_skips(UNLESS_SET_UP preflight-tests clang-cuda*
  REASONS "clang++-22 is not installed" "clang's own headers are not installed")
expect_skips(UNLESS_SET_UP preflight-tests clang-cuda-mingw
  REASONS "x86_64-w64-mingw32-* is not installed" "wine is not installed" "no Windows runtime*"
    "no CUDA runtime for Windows*")
expect_skips(UNLESS_SET_UP cpu-aarch64 REASONS "aarch64-linux-gnu-g++ is not installed")
expect_skips(UNLESS_SET_UP wine REASONS "no Windows tools*")
expect_skips(UNLESS_SET_UP mpi
  REASONS "this build has no Open MPI*" "*/samebrot has no MPI" "*/samebrot is not built")
# A toolkit of the machine's own may be of any release, and is never added to.
expect_skips(UNLESS_SET_UP cuda-wheels nvcc-wheels
  REASONS "no CUDA 13 toolkit*" "no toolkit has libcudart.so.13" "*/cuda-13.0/bin/nvcc is not installed")
expect_skips(UNLESS_SET_UP cublas REASONS "the toolkit has no *")

if(preset MATCHES "^cpu")
  expect_skips(REASONS "the build names no toolkit")
  expect_skips(UNLESS_SET_UP preflight-tests nvcc* clang* REASONS "no CUDA toolkit*")
endif()
if(preset MATCHES "^cpu-(sanitize|tsan)$")
  expect_skips(REASONS "Python cannot load a sanitized library")
endif()
if(preset STREQUAL "cpu-tsan")
  expect_skips(REASONS "ThreadSanitizer holds a signal back *")
endif()
if(preset MATCHES "^clang")
  expect_skips(REASONS "clang has no __managed__")
endif()
if(preset MATCHES "^visual-studio")
  # Its generator exports no compile commands.
  expect_skips(LABELS audit)
endif()

# Any preset, when it builds for Windows, and when it builds there, where ci/setup installs nothing.
if(WIN32)
  expect_skips(TESTS cmath_libraries REASONS "Windows has no /dev/stdin")
endif()
if(CMAKE_HOST_WIN32)
  expect_skips(TESTS math_coefficients cmath_coefficients REASONS "* is not installed")
endif()

# The emulator's compiler is for x86-64 Linux, and the user may have turned it off.
if(NOT SAMEBROT_LLVM)
  expect_skips(TESTS compiler)
endif()

# What the user has turned off.
if(SAMEBROT_CUDA AND (SAMEBROT_STATIC_LIBRARIES OR DEFINED CACHE{CMAKE_CUDA_RUNTIME_LIBRARY}))
  expect_skips(LABELS emulated REASONS "this build links the static CUDA runtime")
endif()
if(NOT SAMEBROT_INSTALL)
  expect_skips(REASONS "SAMEBROT_INSTALL is off")
endif()
