# Finds the CUDA toolkit, whether or not it is on PATH.
cmake_policy(VERSION 3.25)

# Sets <out> to the folders that toolkit_places.inc stands for.
function(samebrot_toolkit_places out)
  set(folders "")
  file(STRINGS "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/toolkit_places.inc" rows REGEX "^{")
  foreach(row IN LISTS rows)
    string(REGEX MATCH "^{\"(.*)\", \"(.*)\"}" ignored "${row}")
    set(variable "${CMAKE_MATCH_1}")
    set(path "${CMAKE_MATCH_2}")
    if(variable STREQUAL "SAMEBROT_CACHE")
      string(PREPEND path "${samebrot_cache}")
    elseif(SAMEBROT_CUDA_FETCHED OR (variable AND "$ENV{${variable}}" STREQUAL ""))
      continue()
    elseif(variable)
      file(TO_CMAKE_PATH "$ENV{${variable}}${path}" path)
    elseif(CMAKE_HOST_WIN32) # Under Wine, such a path would lead to Linux's toolkit.
      continue()
    endif()
    if(path MATCHES "^(.*)/([^/]*[*])$")
      samebrot_glob(path "${CMAKE_MATCH_1}" "${CMAKE_MATCH_2}")
      list(SORT path COMPARE NATURAL ORDER DESCENDING)
    endif()
    list(APPEND folders ${path})
  endforeach()
  set(${out} "${folders}" PARENT_SCOPE)
endfunction()

# Sets <out> to the nvcc of each installed toolkit, the preferred one first.
# With SAMEBROT_CUDA_FETCHED, only those that ci/setup fetched count.
function(samebrot_installed_toolkits out)
  set(found "")
  if(NOT SAMEBROT_CUDA_FETCHED)
    samebrot_find_program(found nvcc)
    cmake_path(CONVERT "$ENV{PATH}" TO_CMAKE_PATH_LIST folders)
    foreach(folder IN LISTS folders)
      samebrot_find_program(nvcc nvcc PATHS "${folder}" NO_DEFAULT_PATH)
      list(APPEND found "${nvcc}")
    endforeach()
    list(FILTER found EXCLUDE REGEX "-NOTFOUND$")
  endif()
  samebrot_toolkit_places(roots)
  foreach(root IN LISTS roots)
    samebrot_find_program(nvcc nvcc PATHS "${root}/bin" NO_DEFAULT_PATH)
    if(nvcc AND NOT root IN_LIST CMAKE_IGNORE_PREFIX_PATH)
      list(APPEND found "${nvcc}")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES found)
  set(${out} "${found}" PARENT_SCOPE)
endfunction()

# Sets <out> to major.minor, or to nothing if <nvcc> is some other program.
function(samebrot_nvcc_version out nvcc)
  execute_process(COMMAND "${nvcc}" --version OUTPUT_VARIABLE banner ERROR_QUIET)
  string(REGEX MATCH "Cuda compilation tools, release ([0-9]+\\.[0-9]+)" ignored "${banner}")
  set(${out} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()

# Sets <out> to the nvcc of the toolkit that the user named by its folder, or to nothing.
function(samebrot_chosen_toolkit out)
  set(root "${CUDAToolkit_ROOT}")
  if(NOT root)
    file(TO_CMAKE_PATH "$ENV{CUDAToolkit_ROOT}" root)
  endif()
  # CMake ignores this flag of clang's, and would mix two toolkits.
  if(NOT root AND "${CMAKE_CUDA_FLAGS} $ENV{CUDAFLAGS}" MATCHES "--cuda-path=(\"([^\"]+)\"|([^ ]+))")
    set(root "${CMAKE_MATCH_2}${CMAKE_MATCH_3}")
  endif()
  set(nvcc "")
  if(root)
    samebrot_find_program(nvcc nvcc PATHS "${root}/bin" "${root}" NO_DEFAULT_PATH)
    if(NOT nvcc)
      samebrot_stop("The chosen folder holds no CUDA toolkit."
        FOUND "no bin/nvcc in ${root}"
        NEEDED "the toolkit's top folder"
        FIX "cmake --fresh -DCUDAToolkit_ROOT=/usr/local/cuda ..."
        WINDOWS_FIX "cmake --fresh \"-DCUDAToolkit_ROOT=%CUDA_PATH%\" ...")
    endif()
  endif()
  set(${out} "${nvcc}" PARENT_SCOPE)
endfunction()

# Sets <out> to the nvcc of the first installed toolkit that matches SAMEBROT_CUDA_VERSION.
# The version `newest` stands for the one that ci/setup keeps up to date.
function(samebrot_search_toolkit out)
  if(SAMEBROT_CUDA_VERSION STREQUAL "newest" AND EXISTS "${samebrot_cache}/newest-toolkit/bin/nvcc")
    set(${out} "${samebrot_cache}/newest-toolkit/bin/nvcc" PARENT_SCOPE)
    return()
  endif()
  samebrot_installed_toolkits(candidates)
  set(others "")
  foreach(nvcc IN LISTS candidates)
    samebrot_nvcc_version(version "${nvcc}")
    string(FIND "${version}." "${SAMEBROT_CUDA_VERSION}." position)
    if(version AND (NOT SAMEBROT_CUDA_VERSION OR position EQUAL 0))
      set(${out} "${nvcc}" PARENT_SCOPE)
      return()
    endif()
    list(APPEND others "CUDA ${version} (${nvcc})")
  endforeach()

  list(JOIN others ", " others)
  if(NOT others)
    set(others "no nvcc on PATH, under CUDA_PATH or CUDA_HOME, or in the usual folders")
  endif()
  string(STRIP "CUDA ${SAMEBROT_CUDA_VERSION}" wanted)
  set(component cuda)
  if(SAMEBROT_CUDA_VERSION MATCHES "^12")
    set(component cuda12)
  elseif(SAMEBROT_CUDA_VERSION STREQUAL "newest")
    set(component cuda-newest)
  elseif(SAMEBROT_CUDA_FETCHED)
    set(component cuda-wheels)
  endif()
  samebrot_stop("No suitable CUDA toolkit is installed."
    FOUND "${others}"
    NEEDED "a ${wanted} toolkit (clang needs one too)"
    FIX "cmake -DCUDAToolkit_ROOT=/path/to/toolkit ..."
         "or, in samebrot's source: ci/setup ${component}"
    WINDOWS_FIX "winget install Nvidia.CUDA   (then open a new prompt)"
                 "or cmake -DCUDAToolkit_ROOT=C:/path/to/toolkit ...")
endfunction()

# samebrot_select_toolkit([NVCC_IS_COMPILER])
# Sets CUDAToolkit_ROOT, samebrot_nvcc, samebrot_cuda_version and samebrot_cuda_include.
function(samebrot_select_toolkit)
  cmake_parse_arguments(PARSE_ARGV 0 arg NVCC_IS_COMPILER "" "")
  set(nvcc "")
  if(arg_NVCC_IS_COMPILER)
    samebrot_chosen_program(nvcc CMAKE_CUDA_COMPILER CUDACXX)
  endif()
  if(NOT nvcc)
    samebrot_chosen_toolkit(nvcc)
  endif()
  if(NOT nvcc)
    samebrot_search_toolkit(nvcc)
    set(searched TRUE)
  endif()

  samebrot_nvcc_version(version "${nvcc}")
  if(NOT version)
    samebrot_stop("The CUDA compiler is not nvcc."
      FOUND "${nvcc}"
      NEEDED "nvcc"
      FIX "for clang, use the toolchain file clang-cuda.cmake"
           "or unset CUDACXX and CMAKE_CUDA_COMPILER, and run cmake --fresh")
  endif()

  # nvcc may be a wrapper script, and toolkits are laid out in many ways: ask it.
  execute_process(COMMAND "${nvcc}" -v samebrot_query OUTPUT_VARIABLE profile ERROR_VARIABLE profile)
  if(profile MATCHES "#\\$ TOP=([^\r\n]+)")
    get_filename_component(root "${CMAKE_MATCH_1}" ABSOLUTE)
  else()
    get_filename_component(root "${nvcc}/../.." ABSOLUTE)
  endif()
  string(REGEX MATCH "#\\$ INCLUDES=\"-I([^\"]+)\"" ignored "${profile}")
  find_path(samebrot_headers crt/host_config.h PATHS "${root}/include" "${CMAKE_MATCH_1}" /usr/include
    NO_DEFAULT_PATH NO_CACHE NO_CMAKE_FIND_ROOT_PATH)
  if(NOT samebrot_headers)
    samebrot_stop("The CUDA toolkit is incomplete."
      FOUND "${nvcc}, but no crt/host_config.h under ${root}"
      NEEDED "the toolkit's headers"
      FIX "install the toolkit's cudart-dev and crt packages"
      WINDOWS_FIX "run NVIDIA's installer again, with the Development and Runtime components")
  endif()

  # conda's nvcc names a folder that holds only the target's files.
  if(NOT EXISTS "${root}/bin/ptxas" AND NOT EXISTS "${root}/bin/ptxas.exe")
    get_filename_component(root "${nvcc}/../.." ABSOLUTE)
  endif()
  if(searched)
    message(STATUS "Preflight: picked CUDA ${version} in ${root}")
  endif()
  set(CUDAToolkit_ROOT "${root}" CACHE PATH "The CUDA toolkit")
  # The old FindCUDA module looks only on PATH and in the usual folders.
  set(CUDA_TOOLKIT_ROOT_DIR "${root}" CACHE PATH "The CUDA toolkit, for find_package(CUDA)")
  if(arg_NVCC_IS_COMPILER AND CMAKE_GENERATOR MATCHES "Visual Studio")
    # Naming the toolkit spares copying its .props files into Visual Studio.
    if(NOT CMAKE_GENERATOR_TOOLSET MATCHES "cuda=" AND EXISTS "${root}/extras/visual_studio_integration")
      string(JOIN "," toolset ${CMAKE_GENERATOR_TOOLSET} "cuda=${root}")
      set(CMAKE_GENERATOR_TOOLSET "${toolset}" PARENT_SCOPE)
    endif()
  elseif(arg_NVCC_IS_COMPILER)
    samebrot_default_compiler(CUDA CUDACXX "${nvcc}")
  endif()
  get_filename_component(include "${samebrot_headers}" ABSOLUTE)
  set(samebrot_nvcc "${nvcc}" PARENT_SCOPE)
  set(samebrot_cuda_version "${version}" PARENT_SCOPE)
  set(samebrot_cuda_include "${include}" PARENT_SCOPE)
endfunction()
