# Gives C the compiler that C++ has. Left to itself, CMake would take whichever it meets first, and
# many projects choose the flags of both languages by one compiler's name.
cmake_policy(VERSION 3.25)

# Sets <out> to the C driver beside the g++ or clang++ <program>, or to nothing.
function(samebrot_c_driver_of out program)
  cmake_path(GET program FILENAME cxx_name)
  string(REPLACE "clang++" "clang" name "${cxx_name}")
  string(REPLACE "g++" "gcc" name "${name}")
  cmake_path(REPLACE_FILENAME program "${name}")
  if(name STREQUAL cxx_name OR NOT EXISTS "${program}")
    set(program "")
  endif()
  set(${out} "${program}" PARENT_SCOPE)
endfunction()

function(samebrot_old_c_flags out)
  file(STRINGS "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/old_c_flags.inc" flags REGEX "^\"")
  string(REGEX REPLACE "[\",]" "" flags "${flags}")
  set(${out} "${flags}" PARENT_SCOPE)
endfunction()

macro(samebrot_select_c_compiler)
  samebrot_chosen_program(samebrot_cxx CMAKE_CXX_COMPILER CXX)
  samebrot_c_driver_of(samebrot_c "${samebrot_cxx}")
  if(samebrot_c)
    samebrot_default_compiler(C CC "${samebrot_c}")
  endif()
  if(CMAKE_C_COMPILER STREQUAL samebrot_c AND samebrot_c MATCHES "clang[^/]*$")
    samebrot_old_c_flags(samebrot_old_c)
    samebrot_require_flags(C ${samebrot_old_c})
  endif()
endmacro()
