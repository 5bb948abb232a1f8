# clangd looks for build/compile_commands.json, and presets build one folder further down. This
# links it to the last native CUDA preset configured, or to any preset until there is one.
block()
  set(link "${PROJECT_SOURCE_DIR}/build/compile_commands.json")
  cmake_path(GET PROJECT_BINARY_DIR PARENT_PATH parent)
  if(CMAKE_EXPORT_COMPILE_COMMANDS AND parent STREQUAL "${PROJECT_SOURCE_DIR}/build"
      AND (NOT EXISTS "${link}" OR (SAMEBROT_CUDA AND NOT CMAKE_CROSSCOMPILING)))
    # Windows allows links only in developer mode, and the build does not need this one.
    file(CREATE_LINK "${PROJECT_BINARY_DIR}/compile_commands.json" "${link}" SYMBOLIC RESULT ignored)
  endif()
endblock()
