if(NOT SAMEBROT_RENDERER AND NOT SAMEBROT_INSTALL)
  return()
endif()
include(GNUInstallDirs)
include(SamebrotTarget)
include(sources.cmake)

samebrot_clang_nvcc_sources(sources "${WIN32}")
add_executable(clang-nvcc ${sources})
samebrot_configure_target(clang-nvcc)
set_target_properties(clang-nvcc PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}" UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# clang-tidy needs a command with the definitions below.
set_source_files_properties(tools.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# It must start without MinGW-w64's DLLs on PATH.
target_link_options(clang-nvcc PRIVATE $<$<BOOL:${MINGW}>:-static>)
file(RELATIVE_PATH installed_shims "${CMAKE_INSTALL_FULL_BINDIR}"
  "${CMAKE_INSTALL_FULL_DATADIR}/samebrot/toolchains/shims")
target_compile_definitions(clang-nvcc PRIVATE "SAMEBROT_INSTALLED_SHIMS=\"${installed_shims}\""
  "SAMEBROT_SOURCE_SHIMS=\"${PROJECT_SOURCE_DIR}/toolchains/shims\"")

if(SAMEBROT_INSTALL)
  # The kit alone can be installed without a build.
  install(TARGETS clang-nvcc OPTIONAL)
  install(DIRECTORY ./ DESTINATION "${CMAKE_INSTALL_DATADIR}/samebrot/src/kit/driver"
    PATTERN CMakeLists.txt EXCLUDE)
endif()
