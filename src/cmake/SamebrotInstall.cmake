# Installs the kit and, if it is built, the renderer, as a package that can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(samebrot_package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/samebrot")
set(samebrot_data_dir "${CMAKE_INSTALL_DATADIR}/samebrot")

# Sets <packages> to those that a program needs in order to link the static library, and takes the
# header-only ones out of its interface.
function(samebrot_trim_link_interface target packages)
  get_target_property(libraries ${target} INTERFACE_LINK_LIBRARIES)
  set(kept "")
  set(needed "")
  foreach(library IN LISTS libraries)
    if(library MATCHES "^\\$<LINK_ONLY:(([A-Za-z0-9_]+)::[A-Za-z0-9_]+)>$")
      get_target_property(type ${CMAKE_MATCH_1} TYPE)
      get_target_property(links ${CMAKE_MATCH_1} INTERFACE_LINK_LIBRARIES)
      if(type STREQUAL "INTERFACE_LIBRARY" AND NOT links)
        continue()
      endif()
      list(APPEND needed ${CMAKE_MATCH_2})
    endif()
    list(APPEND kept "${library}")
  endforeach()
  list(REMOVE_DUPLICATES needed)
  set_target_properties(${target} PROPERTIES INTERFACE_LINK_LIBRARIES "${kept}")
  set(${packages} "${needed}" PARENT_SCOPE)
endfunction()

install(DIRECTORY toolchains DESTINATION "${samebrot_data_dir}" PATTERN gcc-hook EXCLUDE)
install(PROGRAMS toolchains/kit/gcc-hook/cc1plus DESTINATION "${samebrot_data_dir}/toolchains/kit/gcc-hook")
# What a user's build compiles the auditor and clang-nvcc from.
install(DIRECTORY src/kit/audit src/kit/binary src/kit/ptx src/kit/toolkit
  DESTINATION "${samebrot_data_dir}/src/kit" FILES_MATCHING PATTERN "*.?pp")
install(DIRECTORY src/kit/clang_nvcc DESTINATION "${samebrot_data_dir}/src/kit"
  PATTERN CMakeLists.txt EXCLUDE)
install(DIRECTORY src/support/base DESTINATION "${samebrot_data_dir}/src/support"
  PATTERN CMakeLists.txt EXCLUDE)
install(FILES include/samebrot/error.hpp DESTINATION "${samebrot_data_dir}/include/samebrot")
install(DIRECTORY include/samebrot DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(FILES README.md DESTINATION "${CMAKE_INSTALL_DOCDIR}" OPTIONAL)

if(SAMEBROT_RENDERER)
  samebrot_trim_link_interface(samebrot_render samebrot_render_packages)
  if(SAMEBROT_CUDA)
    list(APPEND samebrot_render_packages CUDAToolkit)
  endif()
  set_target_properties(samebrot_render PROPERTIES EXPORT_NAME render)
  install(TARGETS samebrot_render EXPORT samebrot INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(EXPORT samebrot NAMESPACE samebrot:: FILE samebrotRender.cmake
    DESTINATION "${samebrot_package_dir}")
  # With these, the package finds the libraries that samebrot::render links.
  install(FILES src/cmake/FindGMP.cmake src/cmake/FindxxHash.cmake src/cmake/SamebrotCudart.cmake
    src/cmake/SamebrotFindPlainLibrary.cmake DESTINATION "${samebrot_data_dir}/toolchains/modules")
  if(SAMEBROT_CUDA)
    samebrot_install_cudart(samebrot)
  endif()
endif()

if(SAMEBROT_TOOLS)
  install(TARGETS samebrot)
  if(COMMAND x_vcpkg_install_local_dependencies)
    x_vcpkg_install_local_dependencies(TARGETS samebrot DESTINATION "${CMAKE_INSTALL_BINDIR}")
  endif()
  include(SamebrotNotices)
endif()

configure_package_config_file("${CMAKE_CURRENT_LIST_DIR}/samebrotConfig.cmake.in"
  samebrotConfig.cmake INSTALL_DESTINATION "${samebrot_package_dir}"
  PATH_VARS CMAKE_INSTALL_INCLUDEDIR samebrot_data_dir NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(samebrotConfigVersion.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES
  "${PROJECT_BINARY_DIR}/samebrotConfig.cmake" "${PROJECT_BINARY_DIR}/samebrotConfigVersion.cmake"
  DESTINATION "${samebrot_package_dir}")
