# Lets MinGW-w64 link NVIDIA's CUDA runtime. Its static library needs MSVC, so the DLL serves.
cmake_policy(VERSION 3.25)

# Sets SAMEBROT_CUDART_DLL and SAMEBROT_CUDART_LICENSE, and copies the DLL into the build folder.
function(samebrot_find_windows_runtime)
  string(REGEX MATCH "^[0-9]+" major "${samebrot_cuda_version}")
  find_file(SAMEBROT_CUDART_DLL "cudart64_${major}.dll" PATHS /bin NO_DEFAULT_PATH
    DOC "NVIDIA's CUDA runtime for Windows")
  if(NOT EXISTS "${SAMEBROT_CUDART_DLL}")
    set(wheel nvidia-cuda-runtime)
    if(major LESS 13)
      string(APPEND wheel "-cu${major}")
    endif()
    samebrot_stop("A Windows program needs NVIDIA's runtime DLL, which Linux toolkits lack."
      FOUND "no cudart64_${major}.dll"
      NEEDED "the one of CUDA ${samebrot_cuda_version}"
      CURE "pip install --platform win_amd64 --only-binary :all: --target runtime '${wheel}==${samebrot_cuda_version}.*'"
           "cmake -DSAMEBROT_CUDART_DLL=/path/to/cudart64_${major}.dll ..."
           "or, in samebrot's source: ci/setup mingw")
  endif()
  find_file(SAMEBROT_CUDART_LICENSE cuda-runtime.txt PATHS /share/licenses NO_DEFAULT_PATH
    DOC "The licence of the CUDA runtime")
  file(COPY "${SAMEBROT_CUDART_DLL}" DESTINATION "${CMAKE_BINARY_DIR}")
endfunction()

# Fills <folder> with stand-ins for the libraries that CMake and FindCUDAToolkit link, so that a
# project needs no change. Each is the DLL itself, which MinGW's linkers can link directly.
function(samebrot_write_runtime_libraries folder)
  file(MAKE_DIRECTORY "${folder}")
  foreach(name cudart cudart_static)
    file(COPY_FILE "${SAMEBROT_CUDART_DLL}" "${folder}/lib${name}.a" ONLY_IF_DIFFERENT)
    set(CUDA_${name}_LIBRARY "${folder}/lib${name}.a" CACHE FILEPATH "The CUDA runtime")
  endforeach()
  set(CUDA_CUDART "${folder}/libcudart.a" CACHE FILEPATH "The CUDA runtime")
  file(CONFIGURE OUTPUT "${folder}/libcudadevrt.a" CONTENT "!<arch>\n")
endfunction()
