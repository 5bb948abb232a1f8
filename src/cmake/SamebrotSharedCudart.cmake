# Has our own programs link the shared CUDA runtime, since that is what the emulator stands in for.
# Sets samebrot_can_emulate to whether they do.
include(GNUInstallDirs)

if(NOT SAMEBROT_STATIC_LIBRARIES AND NOT DEFINED CMAKE_CUDA_RUNTIME_LIBRARY)
  set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
endif()
string(TOUPPER "${CMAKE_CUDA_RUNTIME_LIBRARY}" samebrot_cudart_kind)
# MinGW-w64 can link nothing but the DLL.
if(samebrot_cudart_kind STREQUAL "SHARED" OR MINGW)
  set(samebrot_can_emulate ON CACHE INTERNAL "")
else()
  set(samebrot_can_emulate OFF CACHE INTERNAL "")
endif()

if(samebrot_can_emulate AND WIN32 AND NOT MINGW)
  find_file(SAMEBROT_CUDART_DLL "cudart64_${CUDAToolkit_VERSION_MAJOR}.dll" REQUIRED
    HINTS "${CUDAToolkit_BIN_DIR}" PATH_SUFFIXES x64 x86_64 DOC "NVIDIA's CUDA runtime for Windows")
  file(COPY "${SAMEBROT_CUDART_DLL}" DESTINATION "${PROJECT_BINARY_DIR}")
elseif(samebrot_can_emulate AND NOT WIN32)
  file(REAL_PATH "${CUDA_cudart_LIBRARY}" samebrot_cudart_file)
  # CMake takes the toolkit's folder for one that the loader knows.
  cmake_path(GET samebrot_cudart_file PARENT_PATH samebrot_cudart_folder)
  list(APPEND CMAKE_BUILD_RPATH "${samebrot_cudart_folder}")
endif()

# Installs the runtime where <program> alone will find it, wherever the prefix is moved.
function(samebrot_install_cudart program)
  if(SAMEBROT_CUDART_DLL)
    install(FILES "${SAMEBROT_CUDART_DLL}" TYPE BIN)
  elseif(samebrot_cudart_file)
    install(FILES "${samebrot_cudart_file}" DESTINATION "${CMAKE_INSTALL_LIBDIR}/samebrot"
      RENAME "libcudart.so.${CUDAToolkit_VERSION_MAJOR}")
    file(RELATIVE_PATH folder "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}/samebrot")
    set_property(TARGET ${program} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${folder}")
  endif()
endfunction()
