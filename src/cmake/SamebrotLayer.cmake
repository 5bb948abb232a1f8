# The layers of src/: one folder, one static library, and no sight of a layer that it does not link.
include_guard(GLOBAL)
include(SamebrotTarget)

# Layers share their parent folder, so putting that on the include path would show them all. Each
# gets a folder of its own instead, whose headers forward to the real ones.
function(_samebrot_expose_headers target scope)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/include")
  samebrot_glob(headers "${CMAKE_CURRENT_SOURCE_DIR}" *.hpp
    CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}")
  foreach(header IN LISTS headers)
    cmake_path(GET header FILENAME file)
    file(CONFIGURE OUTPUT "${folder}/${name}/${file}" CONTENT "#include <${header}>\n")
  endforeach()
  target_include_directories(${target} ${scope} "${folder}" "${PROJECT_SOURCE_DIR}")
endfunction()

# samebrot_add_layer(<name> [EMULATOR] [TOGETHER] [SOURCES <file>...] [USES <layer>...]
#                    [LIBRARIES <target>...])
# Makes samebrot_<name> from this folder. Whatever links it can include "<folder>/file.hpp".
# An EMULATOR layer goes into a shared library that other programs load, so it hides its names. It is
# optimised in Debug too, where it has the slowest kernels to run.
# For TOGETHER, see samebrot_compile_together().
function(samebrot_add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "EMULATOR;TOGETHER" "" "SOURCES;USES;LIBRARIES")
  set(target samebrot_${name})
  if(arg_SOURCES)
    set(scope PUBLIC)
    add_library(${target} STATIC ${arg_SOURCES})
    samebrot_configure_target(${target})
    target_link_libraries(${target} PRIVATE ${arg_LIBRARIES})
    if(arg_TOGETHER)
      samebrot_compile_together(${target})
    endif()
    if(arg_EMULATOR)
      set_target_properties(${target} PROPERTIES
        POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
      if(NOT MSVC)
        target_compile_options(${target} PRIVATE $<$<CONFIG:Debug>:-O2>)
      endif()
    endif()
  else()
    set(scope INTERFACE)
    add_library(${target} INTERFACE)
  endif()
  list(TRANSFORM arg_USES PREPEND samebrot_)
  target_link_libraries(${target} ${scope} ${arg_USES})
  _samebrot_expose_headers(${target} ${scope})
endfunction()

# samebrot_join_layers(<target> <layer>...): one static library with the objects of them all, which
# needs none of their targets and so can be installed alone.
function(samebrot_join_layers target)
  add_library(${target} STATIC)
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
  list(TRANSFORM ARGN PREPEND samebrot_ OUTPUT_VARIABLE layers)
  set(libraries "")
  foreach(layer IN LISTS layers)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${layer}>)
    add_dependencies(${target} ${layer})
    get_target_property(linked ${layer} LINK_LIBRARIES)
    list(APPEND libraries ${linked})
  endforeach()
  list(REMOVE_DUPLICATES libraries)
  list(FILTER libraries INCLUDE REGEX "::|^samebrot_cudart$")
  target_link_libraries(${target} PRIVATE ${libraries})
endfunction()
