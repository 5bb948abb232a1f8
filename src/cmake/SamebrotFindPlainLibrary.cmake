# The body of a find module for a library that is one header and one binary.
include_guard(GLOBAL)
include(FindPackageHandleStandardArgs)

# samebrot_find_plain_library(<package> TARGET <name> HEADER <file> LIBRARY <name> [LINKS <target>])
function(samebrot_find_plain_library package)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TARGET;HEADER;LIBRARY;LINKS" "")
  find_path(${package}_INCLUDE_DIR ${arg_HEADER})
  find_library(${package}_LIBRARY NAMES ${arg_LIBRARY} lib${arg_LIBRARY})
  mark_as_advanced(${package}_INCLUDE_DIR ${package}_LIBRARY)
  find_package_handle_standard_args(${package}
    REQUIRED_VARS ${package}_LIBRARY ${package}_INCLUDE_DIR)
  set(${package}_FOUND ${${package}_FOUND} PARENT_SCOPE)

  if(${package}_FOUND AND NOT TARGET ${arg_TARGET})
    add_library(${arg_TARGET} UNKNOWN IMPORTED)
    set_target_properties(${arg_TARGET} PROPERTIES
      IMPORTED_LOCATION "${${package}_LIBRARY}"
      INTERFACE_INCLUDE_DIRECTORIES "${${package}_INCLUDE_DIR}"
      INTERFACE_LINK_LIBRARIES "${arg_LINKS}")
  endif()
endfunction()
