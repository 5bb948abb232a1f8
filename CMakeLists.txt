cmake_minimum_required(VERSION 3.25...4.1)
if(CMAKE_HOST_WIN32 AND CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  include(toolchains/preflight/Preflight.cmake) # Says what to do if the build tool is missing.
endif()
project(samebrot VERSION 1.1.0 LANGUAGES CXX
  DESCRIPTION "One set of CUDA sources, built by nvcc or clang, with the same bits from both")

include(CMakeDependentOption)
option(SAMEBROT_RENDERER "Build the renderer as well as the kit" ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(SAMEBROT_TOOLS "Build the samebrot program, with the kit's commands alone"
  OFF "NOT SAMEBROT_RENDERER" ON)
option(SAMEBROT_CUDA "Build the renderer's CUDA back end" OFF)
option(SAMEBROT_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SAMEBROT_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
set(SAMEBROT_PRESET "" CACHE STRING "The preset whose list of expected skips the tests are held to")

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/src/cmake")
set(CMAKE_CXX_SCAN_FOR_MODULES OFF) # There are none, and scanning defeats ccache.
if(SAMEBROT_CUDA)
  enable_language(CUDA)
endif()

set(SAMEBROT_CHECK_HOST_CALLS OFF) # Our own kernels are also built with clang, which refuses such calls.
include(toolchains/kit/SamebrotAudit.cmake)
include(toolchains/kit/SamebrotCrosscheck.cmake)
include(toolchains/kit/SamebrotGlob.cmake)
include(toolchains/kit/SamebrotPortable.cmake)
samebrot_define_portable("${PROJECT_SOURCE_DIR}/include")
include(toolchains/kit/SamebrotCmath.cmake)
samebrot_define_cmath("${PROJECT_SOURCE_DIR}/include")
add_subdirectory(src/kit/clang_nvcc)

if(SAMEBROT_TOOLS)
  include(SamebrotLibraries)
  include(SamebrotLayer)
  add_subdirectory(src)
endif()
if(SAMEBROT_RENDERER)
  include(SamebrotEditor)
  if(SAMEBROT_TESTS)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()

if(SAMEBROT_INSTALL)
  include(SamebrotInstall)
  if(PROJECT_IS_TOP_LEVEL)
    include(SamebrotPackage)
  endif()
endif()
