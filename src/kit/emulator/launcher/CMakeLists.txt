include(GNUInstallDirs)

# The stand-ins bear the real libraries' names, so they lie where no loader looks.
set(build_folder stand-ins)
set(install_folder "${CMAKE_INSTALL_LIBDIR}/samebrot/stand-ins")
file(RELATIVE_PATH from_installed_program "${CMAKE_INSTALL_FULL_BINDIR}"
  "${CMAKE_INSTALL_FULL_LIBDIR}/samebrot/stand-ins")

samebrot_add_layer(launcher
  SOURCES launcher.cpp redirect_$<IF:$<PLATFORM_ID:Windows>,windows,linux>.cpp
  USES support)
target_compile_definitions(samebrot_launcher PRIVATE
  SAMEBROT_BUILT_STAND_INS="${build_folder}"
  SAMEBROT_INSTALLED_STAND_INS="${from_installed_program}")

add_custom_target(samebrot_stand_ins)
set_target_properties(samebrot_stand_ins PROPERTIES
  BUILD_FOLDER "${PROJECT_BINARY_DIR}/${build_folder}" INSTALL_FOLDER "${install_folder}")

# samebrot_add_stand_in(<target> <file name> <MODULE|SHARED> <source>...): a library for that folder.
function(samebrot_add_stand_in target file type)
  get_target_property(built samebrot_stand_ins BUILD_FOLDER)
  get_target_property(installed samebrot_stand_ins INSTALL_FOLDER)
  add_library(${target} ${type} ${ARGN})
  samebrot_configure_target(${target})
  # The generator expression keeps Visual Studio from adding a folder for the configuration.
  set_target_properties(${target} PROPERTIES
    PREFIX "" OUTPUT_NAME ${file} SUFFIX ""
    LIBRARY_OUTPUT_DIRECTORY "$<1:${built}>" RUNTIME_OUTPUT_DIRECTORY "$<1:${built}>")
  add_dependencies(samebrot_stand_ins ${target})
  if(SAMEBROT_INSTALL)
    install(TARGETS ${target} LIBRARY DESTINATION "${installed}" RUNTIME DESTINATION "${installed}")
  endif()
endfunction()

# samebrot_add_loader_hook(<target> <file name> <source>...): one for LD_AUDIT. It goes into every
# program of a run, and needs only the C library.
function(samebrot_add_loader_hook target file)
  samebrot_add_stand_in(${target} ${file} MODULE ${ARGN})
  target_compile_options(${target} PRIVATE -fno-sanitize=all -fno-exceptions)
  target_link_options(${target} PRIVATE -fno-sanitize=all LINKER:--as-needed)
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
endfunction()

if(NOT WIN32)
  samebrot_add_loader_hook(samebrot_loader_hook loader-hook.so
    loader_hook_linux.cpp nvrtc_hook_linux.cpp)
endif()
