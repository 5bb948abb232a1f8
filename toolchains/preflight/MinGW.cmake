# Lets clang build CUDA programs with MinGW-w64. NVIDIA's static runtime needs MSVC, so its DLL serves.
cmake_policy(VERSION 3.25)

# Sets SAMEBROT_CUDART_DLL and SAMEBROT_CUDART_LICENSE, and copies the DLL into the build folder.
function(samebrot_find_windows_runtime)
  string(REGEX MATCH "^[0-9]+" major "${samebrot_cuda_version}")
  set(folder /bin) # Under the roots of a cross build.
  if(CMAKE_HOST_WIN32)
    set(folder "${CUDAToolkit_ROOT}/bin")
  endif()
  find_file(SAMEBROT_CUDART_DLL "cudart64_${major}.dll" PATHS "${folder}" PATH_SUFFIXES x64 x86_64
    NO_DEFAULT_PATH DOC "NVIDIA's CUDA runtime for Windows")
  if(NOT EXISTS "${SAMEBROT_CUDART_DLL}" AND CMAKE_HOST_WIN32)
    samebrot_stop("The CUDA toolkit is incomplete."
      FOUND "no cudart64_${major}.dll under ${folder}"
      NEEDED "the runtime's DLL"
      FIX "run NVIDIA's installer again, with the Runtime component"
           "or cmake -DSAMEBROT_CUDART_DLL=C:/path/to/cudart64_${major}.dll ...")
  elseif(NOT EXISTS "${SAMEBROT_CUDART_DLL}")
    set(wheel nvidia-cuda-runtime)
    if(major LESS 13)
      string(APPEND wheel "-cu${major}")
    endif()
    samebrot_stop("A Windows program needs NVIDIA's runtime DLL, which Linux toolkits lack."
      FOUND "no cudart64_${major}.dll"
      NEEDED "the one of CUDA ${samebrot_cuda_version}"
      FIX "pip install --platform win_amd64 --only-binary :all: --target runtime '${wheel}==${samebrot_cuda_version}.*'"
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
  file(CONFIGURE OUTPUT "${folder}/libcudadevrt.a" CONTENT "!<arch>\n" NEWLINE_STYLE UNIX)
endfunction()

# Sets <out> to the path of one of MinGW-w64's files, as clang finds it with these flags.
function(samebrot_mingw_file out name)
  execute_process(COMMAND "${samebrot_clang}" ${ARGN} -print-file-name=${name}
    OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE ENCODING UTF-8)
  cmake_path(CONVERT "${path}" TO_CMAKE_PATH_LIST path NORMALIZE)
  set(${out} "${path}" PARENT_SCOPE)
endfunction()

# Sets <out> to whether GCC built libstdc++ with emulated thread-local storage, as all before 16
# do. std::call_once reaches into it, so clang must do the same.
function(samebrot_mingw_emulates_tls out)
  samebrot_mingw_file(library libstdc++.a ${ARGN})
  set(symbol "")
  if(EXISTS "${library}")
    file(STRINGS "${library}" symbol REGEX "^__emutls_v\\." LIMIT_COUNT 1)
  endif()
  set(${out} "${symbol}" PARENT_SCOPE)
endfunction()

# The arguments are the flags with which clang targets MinGW-w64.
macro(samebrot_set_mingw_flags)
  samebrot_require_shim(mingw)
  samebrot_mingw_emulates_tls(samebrot_emulates_tls ${ARGN})
  if(samebrot_emulates_tls)
    samebrot_require_flags(CUDA "-Xarch_host -femulated-tls")
    # GCC has no such flag.
    if("${CMAKE_C_COMPILER}$ENV{CC}" MATCHES "clang[^/]*$")
      samebrot_require_flags(C -femulated-tls)
    endif()
    if("${CMAKE_CXX_COMPILER}$ENV{CXX}" MATCHES "clang[^/]*$")
      samebrot_require_flags(CXX -femulated-tls)
    endif()
  endif()

  samebrot_find_windows_runtime()
  set(samebrot_runtime "${CMAKE_BINARY_DIR}/CMakeFiles/cuda-runtime")
  samebrot_write_runtime_libraries("${samebrot_runtime}")
  set(samebrot_link_flags -static -pthread "-L\"${samebrot_runtime}\"")
  # GNU ld works too, but warns of every type that both clang and libstdc++.a describe.
  execute_process(COMMAND "${samebrot_clang}" -print-prog-name=ld.lld
    OUTPUT_VARIABLE samebrot_lld OUTPUT_STRIP_TRAILING_WHITESPACE)
  execute_process(COMMAND "${samebrot_lld}" --version OUTPUT_VARIABLE samebrot_lld ERROR_QUIET)
  # An older one refuses what clang writes for hidden symbols.
  if(samebrot_lld MATCHES "LLD ([0-9]+)" AND CMAKE_MATCH_1 GREATER_EQUAL 15)
    list(APPEND samebrot_link_flags -fuse-ld=lld)
  endif()
  foreach(samebrot_kind EXE SHARED MODULE)
    samebrot_require_flags(${samebrot_kind}_LINKER ${samebrot_link_flags})
  endforeach()
  set(SAMEBROT_STATIC_LIBRARIES ON CACHE BOOL "Link the libraries statically")

  # Only MSYS2's own CMake would look for libraries where pacman puts them.
  if(CMAKE_HOST_WIN32)
    samebrot_mingw_file(samebrot_mingw_prefix libmingw32.a ${ARGN})
    cmake_path(GET samebrot_mingw_prefix PARENT_PATH samebrot_mingw_prefix)
    cmake_path(GET samebrot_mingw_prefix PARENT_PATH samebrot_mingw_prefix)
    list(APPEND CMAKE_SYSTEM_PREFIX_PATH "${samebrot_mingw_prefix}")
  endif()
endmacro()
