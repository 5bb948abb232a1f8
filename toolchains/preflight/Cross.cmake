# What the cross toolchain files share.
cmake_policy(VERSION 3.25)

# Looks for libraries among those built for <triple>, and never among this machine's own.
macro(samebrot_search_only_target triple)
  list(APPEND CMAKE_FIND_ROOT_PATH "${samebrot_cache}/${triple}" "/usr/${triple}" ${CMAKE_PREFIX_PATH})
  set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
  set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
  set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
  set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
endmacro()

# Sets <out> to the cross compiler <name>, which Debian has in <package>.
function(samebrot_require_cross_compiler out name package)
  samebrot_find_program(program "${name}")
  if(NOT program)
    samebrot_stop("The cross compiler is not installed."
      FOUND "no ${name} on PATH" NEEDED "${name}" FIX "sudo apt install ${package}")
  endif()
  set(${out} "${program}" PARENT_SCOPE)
endfunction()
