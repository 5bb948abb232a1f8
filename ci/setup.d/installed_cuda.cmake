# Part of ci/setup: prints what is `wanted`, nvcc or version, of the toolkit that the toolchain files
# would pick, or fails.
include("${CMAKE_CURRENT_LIST_DIR}/../../toolchains/preflight/Preflight.cmake")
samebrot_chosen_toolkit(nvcc)
if(NOT nvcc)
  samebrot_search_toolkit(nvcc)
endif()
samebrot_nvcc_version(version "${nvcc}")
message(STATUS "${${wanted}}")
