# Installs the licence of each library that can be inside the program, from wherever the library
# came: ci/setup's cross builds, vcpkg, MSYS2 or Debian. docs/licenses.md lists them.
set(samebrot_notices_dir "${CMAKE_INSTALL_DOCDIR}/licenses")
set(samebrot_msys2_notices "${samebrot_mingw_prefix}/share/licenses")

# samebrot_install_notice(<name> <file or glob>...): installs the first that exists.
function(samebrot_install_notice name)
  foreach(pattern IN LISTS ARGN)
    string(REPLACE "[" "[[]" pattern "${pattern}")
    file(GLOB found LIST_DIRECTORIES FALSE "${pattern}")
    if(found)
      list(GET found 0 notice)
      file(REAL_PATH "${notice}" notice)
      install(FILES "${notice}" DESTINATION "${samebrot_notices_dir}" RENAME ${name}.txt)
      return()
    endif()
  endforeach()
  install(CODE "message(WARNING \"No licence text was found for ${name}. Before you pass this \
package on, add it to ${samebrot_notices_dir}.\")")
endfunction()

function(samebrot_install_library_notice port debian_package cross_name)
  set(places ${CMAKE_FIND_ROOT_PATH})
  list(TRANSFORM places APPEND "/share/licenses/${cross_name}.txt")
  if(VCPKG_INSTALLED_DIR)
    list(APPEND places "${VCPKG_INSTALLED_DIR}/${VCPKG_TARGET_TRIPLET}/share/${port}/copyright")
  endif()
  string(REPLACE nlohmann- "" msys2_name ${port})
  string(REPLACE utfcpp utf8cpp msys2_name ${msys2_name})
  list(APPEND places "${samebrot_msys2_notices}/${msys2_name}/*")
  samebrot_install_notice(${port} ${places} "/usr/share/doc/${debian_package}/copyright")
endfunction()

samebrot_install_library_notice(cli11 libcli11-dev libcli11-dev)
samebrot_install_library_notice(fmt libfmt-dev fmtlib)
samebrot_install_library_notice(lz4 liblz4-dev lz4)
samebrot_install_library_notice(nlohmann-json nlohmann-json3-dev nlohmann-json3-dev)
samebrot_install_library_notice(utfcpp libutfcpp-dev libutfcpp-dev)
samebrot_install_library_notice(xsimd libxsimd-dev libxsimd-dev)
samebrot_install_library_notice(xxhash libxxhash-dev xxhash)
samebrot_install_library_notice(zstd libzstd-dev libzstd)
if(TARGET samebrot_back_end)
  samebrot_install_notice(llvm /usr/share/doc/llvm-*-dev/copyright
    /usr/share/licenses/llvm*/LICENSE*)
endif()
if(SAMEBROT_RENDERER)
  samebrot_install_library_notice(gmp libgmp-dev gmp)
  samebrot_install_library_notice(libpng libpng-dev libpng1.6)
  samebrot_install_library_notice(tomlplusplus libtomlplusplus-dev libtomlplusplus-dev)
  samebrot_install_library_notice(zlib zlib1g-dev zlib)
endif()

if(MINGW)
  samebrot_install_notice(mingw-w64 "${samebrot_msys2_notices}/crt/*runtime.txt"
    /usr/share/doc/mingw-w64-common/copyright)
  if(SAMEBROT_USES_LIBCXX)
    samebrot_install_notice(libc++ "${samebrot_msys2_notices}/libc++/*")
  else()
    samebrot_install_notice(gcc-runtime "${samebrot_msys2_notices}/gcc-libs/COPYING.RUNTIME"
      /usr/share/doc/gcc-mingw-w64-base/copyright)
  endif()
elseif(SAMEBROT_STATIC_LIBRARIES AND NOT MSVC)
  samebrot_install_notice(gcc-runtime /usr/share/doc/libstdc++6/copyright)
endif()

if(SAMEBROT_RENDERER AND SAMEBROT_CUDA)
  cmake_path(GET CUDAToolkit_BIN_DIR PARENT_PATH samebrot_toolkit)
  samebrot_install_notice(cuda-runtime ${SAMEBROT_CUDART_LICENSE}
    "${samebrot_toolkit}/EULA.txt" "${samebrot_toolkit}/LICENSE"
    "${samebrot_toolkit}/*/nvidia_cuda_runtime-*.dist-info/licenses/License.txt"
    /usr/share/doc/cuda-cudart-*/copyright /usr/share/doc/nvidia-cuda-dev/copyright)
endif()

# Debian's notices refer to these by name.
foreach(samebrot_license IN ITEMS Apache-2.0 GPL-2 GPL-3 LGPL-3)
  install(FILES /usr/share/common-licenses/${samebrot_license}
    DESTINATION "${samebrot_notices_dir}" RENAME ${samebrot_license}.txt OPTIONAL)
endforeach()
