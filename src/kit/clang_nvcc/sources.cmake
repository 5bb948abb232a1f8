# The sources of clang-nvcc, which the clang toolchain file builds too where it is not installed.
# They need only the standard library, and must compile as one file.
function(samebrot_clang_nvcc_sources result for_windows)
  set(${result} arguments clang_flags device_link expansion launcher main nvcc_command object_code
    options relocatable request respelling session stand_ins text tools)
  if(for_windows)
    list(APPEND ${result} system_windows)
  else()
    list(APPEND ${result} system_posix)
  endif()
  list(TRANSFORM ${result} REPLACE ".+" "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/\\0.cpp")
  set(${result} "${${result}}" PARENT_SCOPE)
endfunction()
