# `check` has CMake read this at the first project() of a project that it builds without the kit.
include("${CMAKE_CURRENT_LIST_DIR}/../toolchains/kit/SamebrotPortable.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/../toolchains/kit/SamebrotTraceable.cmake")

function(_samebrot_trace_project)
  samebrot_project_targets(targets)
  foreach(target IN LISTS targets)
    samebrot_make_traceable(${target})
  endforeach()
endfunction()

# Deferred twice, to come after the calls that the project defers.
cmake_language(DEFER CALL cmake_language DEFER CALL _samebrot_trace_project)
