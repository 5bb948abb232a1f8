# Toolchain file: clang compiles the .cu files, and the C and C++ too unless another compiler is chosen.
#
# Whatever is set already is checked and kept: CMAKE_CUDA_COMPILER, CUDAToolkit_ROOT,
# CMAKE_CXX_COMPILER, CMAKE_C_COMPILER, CMAKE_CUDA_ARCHITECTURES, and their environment variables.
# SAMEBROT_CUDA_VERSION (12, or 12.4) chooses among the installed toolkits.
# On Windows, clang builds with the libraries that it finds: MinGW-w64's or Visual Studio's.
include_guard(DIRECTORY)
include("${CMAKE_CURRENT_LIST_DIR}/preflight/Preflight.cmake")

if(NOT samebrot_in_try_compile)
  if(CMAKE_SYSTEM_NAME STREQUAL "Windows" OR (CMAKE_HOST_WIN32 AND NOT CMAKE_SYSTEM_NAME))
    samebrot_require_cmake(3.29 "clang as the CUDA compiler for Windows")
  endif()
  samebrot_select_toolkit()
  samebrot_let_link_without_driver()
  samebrot_select_clang()
  samebrot_select_c_compiler()
  if(CMAKE_HOST_WIN32)
    samebrot_select_windows_target()
    list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CMAKE_CUDA_COMPILER_TARGET)
    if(samebrot_library STREQUAL "MinGW")
      samebrot_set_mingw_flags(${samebrot_target_flags})
    endif()
  endif()
  samebrot_select_architectures()
  samebrot_set_clang_flags()
  samebrot_select_launcher()
  list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES SAMEBROT_LAUNCHER SAMEBROT_KNOWN_ARCHITECTURES)
  variable_watch(CUDA_WRAP_OPTION_NVCC_FLAGS samebrot_refuse_find_cuda)
  variable_watch(CUDA_KNOWN_GPU_ARCHITECTURES samebrot_tell_cuda_version)
endif()
if(NOT CMAKE_USER_MAKE_RULES_OVERRIDE_CUDA)
  set(CMAKE_USER_MAKE_RULES_OVERRIDE_CUDA "${CMAKE_CURRENT_LIST_DIR}/preflight/ClangRules.cmake")
endif()
if(NOT CMAKE_SCRIPT_MODE_FILE)
  # Deferred twice, to come after the calls that the project defers.
  cmake_language(DEFER CALL cmake_language DEFER CALL samebrot_launch_project)
endif()
