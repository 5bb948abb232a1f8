# The tests drive Linux's compilers and tools.
if(NOT CMAKE_HOST_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()
samebrot_add_pytests(toolchain)

if(SAMEBROT_CUDA)
  # Never built: the editor test needs only its compile command.
  add_library(editor_sample OBJECT EXCLUDE_FROM_ALL program/launch.cu)
  samebrot_configure_target(editor_sample)
endif()
