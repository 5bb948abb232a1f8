# For SAMEBROT_PORTABLE: takes out of a project's own flags those that the kit cannot work with.
# A later flag cannot do that job, for nvcc has none that undoes --use_fast_math.
include_guard(GLOBAL)
cmake_policy(VERSION 3.25)
include("${CMAKE_CURRENT_LIST_DIR}/SamebrotFastMath.cmake")

# Says, once for the whole project, that <flag> of <owner> is overridden.
function(_samebrot_say_overridden flag owner)
  get_property(said GLOBAL PROPERTY samebrot_said_overridden)
  if(NOT said)
    string(STRIP "${flag}" flag)
    message(STATUS "SAMEBROT_PORTABLE: overriding fast-math flags, such as ${flag} in ${owner}")
    set_property(GLOBAL PROPERTY samebrot_said_overridden TRUE)
  endif()
endfunction()

# Rewrites the variable <name>, which holds a command line or a list of options.
function(_samebrot_override_flags name owner)
  # The kit's headers need C++17.
  string(REGEX REPLACE "(-std[= ;](c|gnu)\\+\\+)(98|03|0x|11|1y|14)" "\\117" text "${${name}}")
  samebrot_fast_math_pattern(pattern)
  string(REPLACE ";" " " line "${text}")
  if(line MATCHES "${pattern}")
    _samebrot_say_overridden("${CMAKE_MATCH_0}" "${owner}")
    string(REGEX REPLACE "--?use_fast_math" "" text "${text}")
    string(REGEX REPLACE "(-ftz|-fmad)[= ;]+(true|1)" "\\1=false" text "${text}")
    string(REGEX REPLACE "(-prec[-_][a-z]+)[= ;]+(false|0)" "\\1=true" text "${text}")
    # Joined, or CMake would drop a second -O3 as a duplicate and leave -Xcompiler without a value.
    string(REGEX REPLACE "(-Xcompiler|-compiler-options);-Ofast" "\\1=-Ofast" text "${text}")
    string(REGEX REPLACE "-Ofast([^-]|$)" "-O3\\1" text "${text}")
    # Not deleted, as it may be the value of -Xcompiler or -Xclang. Every compiler takes a macro.
    string(REGEX REPLACE "${pattern}" "-DSAMEBROT_FAST_MATH_OVERRIDDEN" text "${text}")
  endif()
  set(${name} "${text}" PARENT_SCOPE)
endfunction()

# _samebrot_override_properties(<owner> <list of properties> <scope, as set_property takes it>...)
function(_samebrot_override_properties owner properties)
  foreach(property IN LISTS properties)
    get_property(old ${ARGN} PROPERTY ${property})
    set(new "${old}")
    _samebrot_override_flags(new "${owner}")
    if(NOT "${new}" STREQUAL "${old}")
      set_property(${ARGN} PROPERTY ${property} "${new}")
    endif()
  endforeach()
endfunction()

function(samebrot_override_target target)
  set(properties COMPILE_OPTIONS COMPILE_FLAGS LINK_OPTIONS LINK_FLAGS LINK_LIBRARIES
    INTERFACE_COMPILE_OPTIONS INTERFACE_LINK_OPTIONS INTERFACE_LINK_LIBRARIES)
  _samebrot_override_properties(${target} "${properties}" TARGET ${target})
  samebrot_source_files(sources ${target})
  foreach(source IN LISTS sources)
    _samebrot_override_properties("${source}" "COMPILE_OPTIONS;COMPILE_FLAGS"
      SOURCE "${source}" TARGET_DIRECTORY ${target})
  endforeach()
endfunction()

# For what only a folder itself can change. Call it at the end of that folder.
function(samebrot_override_folder)
  foreach(tool IN ITEMS C CXX CUDA EXE_LINKER SHARED_LINKER MODULE_LINKER)
    foreach(config IN ITEMS "" ${CMAKE_CONFIGURATION_TYPES} ${CMAKE_BUILD_TYPE})
      samebrot_flags_variable(variable ${tool} "${config}")
      set(flags "${${variable}}")
      _samebrot_override_flags(flags ${variable})
      if(NOT "${flags}" STREQUAL "${${variable}}")
        set(${variable} "${flags}" PARENT_SCOPE)
      endif()
    endforeach()
  endforeach()

  # CMake does not show what add_definitions() was given, so these go by name and unannounced.
  remove_definitions(-ffast-math -Ofast -funsafe-math-optimizations --use_fast_math -use_fast_math
    /fp:fast -std=c++11 -std=c++14 -std=gnu++11 -std=gnu++14)

  get_directory_property(imported IMPORTED_TARGETS)
  list(FILTER imported EXCLUDE REGEX "^samebrot::")
  foreach(target IN LISTS imported)
    _samebrot_override_properties(${target} "INTERFACE_COMPILE_OPTIONS;INTERFACE_LINK_OPTIONS"
      TARGET ${target})
  endforeach()
endfunction()
