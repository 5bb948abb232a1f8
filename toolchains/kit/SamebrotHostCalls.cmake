# A compiler launcher for nvcc: cmake -Dnvcc=<nvcc> -P <this file> -- <command>
# It also compiles the file to PTX without optimisation, for SamebrotReachesHost.cmake.
cmake_minimum_required(VERSION 3.25)

# Commands are kept as CMake code, since a list would split or join words at ; and [.
set(command "")
set(probe "")
set(has_kit FALSE)
set(separable FALSE)
set(previous "")
foreach(index RANGE 5 ${CMAKE_ARGC})
  set(word "${CMAKE_ARGV${index}}")
  if(index EQUAL CMAKE_ARGC)
    break()
  endif()
  string(APPEND command " [==[${word}]==]")
  if(word STREQUAL "samebrot/compat/strict.hpp")
    set(has_kit TRUE)
  elseif(word MATCHES "^(-dc|-rdc=true|--relocatable-device-code=true)$")
    set(separable TRUE)
  endif()

  if(word STREQUAL nvcc) # A cache in front of it would keep no PTX.
    set(probe "")
  elseif(previous STREQUAL "-o")
    set(object "${word}")
    set(word "${object}.probe/probe")
  elseif(previous STREQUAL "-MF")
    set(word "${word}.probe")
    set(dependencies "${word}")
  elseif(word STREQUAL "-c") # The probe needs neither the host's code nor machine code.
    set(word -fatbin)
  elseif(word MATCHES "^(.*arch=(compute_[0-9a-z]+)),code=")
    set(word "${CMAKE_MATCH_1},code=${CMAKE_MATCH_2}")
  endif()
  if(NOT word MATCHES "^(-dlto|-dopt=on|--dopt=on)$")
    string(APPEND probe " [==[${word}]==]")
  endif()
  set(previous "${word}")
endforeach()

cmake_language(EVAL CODE "execute_process(COMMAND ${command} RESULT_VARIABLE status)")
if(NOT status EQUAL 0)
  message(FATAL_ERROR "nvcc failed: ${status}")
elseif(NOT has_kit)
  return()
endif()

set(folder "${object}.probe")
file(MAKE_DIRECTORY "${folder}")
cmake_language(EVAL CODE "execute_process(COMMAND ${probe} -w -G --keep --keep-dir [==[${folder}]==]
  OUTPUT_VARIABLE output ERROR_VARIABLE output)")
include("${CMAKE_CURRENT_LIST_DIR}/SamebrotGlob.cmake")
samebrot_glob(files "${folder}" *.ptx)
if(EXISTS "${folder}/probe" AND files STREQUAL "") # With -ptx, the output is the only one.
  set(files "${folder}/probe")
endif()
foreach(ptx IN LISTS files)
  execute_process(RESULT_VARIABLE status COMMAND "${CMAKE_COMMAND}" "-Dptx=${ptx}"
    -Dseparable=${separable} -P "${CMAKE_CURRENT_LIST_DIR}/SamebrotReachesHost.cmake")
  if(NOT status EQUAL 0)
    break()
  endif()
endforeach()
file(REMOVE_RECURSE "${folder}" ${dependencies})

if(files STREQUAL "")
  file(REMOVE "${object}")
  message(FATAL_ERROR "The check for calls of host code could not compile this file with -G. "
    "SAMEBROT_CHECK_HOST_CALLS=OFF builds without it.\n${output}")
elseif(NOT status EQUAL 0)
  file(REMOVE "${object}")
  message(FATAL_ERROR "The check for calls of host code refuses ${object}.")
endif()
