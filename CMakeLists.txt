cmake_minimum_required(VERSION 3.25...4.1)
project(samebrot VERSION 1.0.0 LANGUAGES CXX
  DESCRIPTION "One set of CUDA sources, built by nvcc or clang, with the same bits from both")

option(SAMEBROT_RENDERER "Build the renderer as well as the kit" ${PROJECT_IS_TOP_LEVEL})
option(SAMEBROT_CUDA "Build the renderer's CUDA back end" OFF)
option(SAMEBROT_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SAMEBROT_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/src/cmake")
set(CMAKE_CXX_SCAN_FOR_MODULES OFF) # There are none, and scanning defeats ccache.
if(SAMEBROT_CUDA)
  enable_language(CUDA)
endif()

include(toolchains/kit/SamebrotAudit.cmake)
include(toolchains/kit/SamebrotPortable.cmake)
samebrot_define_portable("${PROJECT_SOURCE_DIR}/include")
include(toolchains/kit/SamebrotCmath.cmake)
samebrot_define_cmath("${PROJECT_SOURCE_DIR}/include")
add_subdirectory(src/kit/driver)

if(SAMEBROT_RENDERER)
  include(SamebrotLibraries)
  include(SamebrotLayer)
  include(SamebrotEditor)
  add_subdirectory(src)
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
