# The sources of clang-nvcc, which the clang toolchain file builds too where it is not installed.
# They need only the standard library, and must compile as one file.
include("${CMAKE_CURRENT_LIST_DIR}/../../support/base/sources.cmake")

# Sets <sources>, and <folders> to where their headers are sought.
function(samebrot_clang_nvcc_sources sources folders for_windows)
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  set(own advice arguments clang clang_flags command_line device_link expansion included_files
    launcher main mending nvcc_command nvcc_macros object_code options plugin ptx_corrections
    relocatable remedies request respelling rewrites session stand_ins
    ../binary/fatbin ../toolkit/search ../toolkit/shims ../toolkit/toolkit)
  list(TRANSFORM own REPLACE ".+" "${here}/\\0.cpp")
  samebrot_base_sources(base "${for_windows}")
  set(${sources} ${own} ${base} PARENT_SCOPE)
  cmake_path(SET top NORMALIZE "${here}/../../../")
  set(${folders} "${top}." "${top}include" "${top}src/kit" "${top}src/support" PARENT_SCOPE)
endfunction()
