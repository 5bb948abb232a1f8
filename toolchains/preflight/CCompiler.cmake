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

# Not through CMAKE_C_FLAGS, where these would hide the errors that a project's checks look for.
function(samebrot_allow_old_c)
  file(STRINGS "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/old_c_flags.inc" flags REGEX "^\"")
  list(TRANSFORM flags REPLACE "\"(.*)\"," "$<$<COMPILE_LANG_AND_ID:C,Clang>:\\1>")
  add_compile_options(${flags})
endfunction()

macro(samebrot_select_c_compiler)
  samebrot_chosen_program(samebrot_cxx CMAKE_CXX_COMPILER CXX)
  samebrot_c_driver_of(samebrot_c "${samebrot_cxx}")
  if(samebrot_c)
    samebrot_default_compiler(C CC "${samebrot_c}")
  endif()
  if(samebrot_c MATCHES "clang[^/]*$" AND NOT CMAKE_SCRIPT_MODE_FILE)
    samebrot_allow_old_c()
  endif()
endmacro()
