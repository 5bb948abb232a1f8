if(NOT SAMEBROT_RENDERER AND NOT SAMEBROT_INSTALL)
  return()
endif()
include(GNUInstallDirs)
include(SamebrotTarget)
include(sources.cmake)

samebrot_clang_nvcc_sources(sources folders "${WIN32}")
add_executable(clang-nvcc ${sources})
samebrot_configure_target(clang-nvcc)
target_include_directories(clang-nvcc PRIVATE ${folders})
set_target_properties(clang-nvcc PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
samebrot_compile_together(clang-nvcc)
# It must start without MinGW-w64's DLLs on PATH.
target_link_options(clang-nvcc PRIVATE $<$<BOOL:${MINGW}>:-static>)
samebrot_locate_shims(../toolkit/shims.cpp)

if(SAMEBROT_INSTALL)
  # The kit alone can be installed without a build.
  install(TARGETS clang-nvcc OPTIONAL)
endif()
