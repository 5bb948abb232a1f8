# Chooses the GPU architectures, or holds the user's against what the compilers can build.
cmake_policy(VERSION 3.25)

# Sets <out> to the numbers of the architectures that the toolkit, and <clang> if given, know.
function(samebrot_known_architectures out clang)
  execute_process(COMMAND "${samebrot_nvcc}" --list-gpu-arch OUTPUT_VARIABLE listing)
  string(REGEX MATCHALL "[0-9]+" known "${listing}")
  if(clang)
    execute_process(COMMAND "${clang}" --target=nvptx64-nvidia-cuda --print-supported-cpus
      OUTPUT_VARIABLE listing ERROR_VARIABLE listing)
    foreach(number IN LISTS known)
      if(listing MATCHES "sm_" AND NOT listing MATCHES "sm_${number}[^0-9]")
        list(REMOVE_ITEM known "${number}")
      endif()
    endforeach()
  endif()
  list(SORT known COMPARE NATURAL)
  set(${out} "${known}" PARENT_SCOPE)
endfunction()

# Machine code for Turing to Blackwell, and PTX of the newest for later cards. One entry serves a
# whole generation: sm_80 runs on 8.6 and 8.9 too. The emulator is an H100, and needs 90's PTX.
function(samebrot_default_architectures out known)
  set(list "")
  foreach(number 75 80 90 100 120)
    if(number IN_LIST known)
      list(APPEND list "${number}-real")
    endif()
  endforeach()
  list(TRANSFORM list REPLACE "^90-real$" 90)
  string(REGEX REPLACE "-real$" "" list "${list}")
  set(${out} "${list}" PARENT_SCOPE)
endfunction()

function(samebrot_check_native default)
  # nvcc asks the same program.
  samebrot_find_program(query __nvcc_device_query PATHS "${CUDAToolkit_ROOT}/bin" NO_DEFAULT_PATH)
  if(NOT query)
    return()
  endif()
  execute_process(COMMAND "${query}" OUTPUT_VARIABLE cards ERROR_QUIET RESULT_VARIABLE failed)
  if(failed OR NOT cards MATCHES "^[0-9]")
    samebrot_stop("The CUDA architecture \"native\" needs a GPU in this machine."
      FOUND "no GPU, or no driver"
      NEEDED "the architectures of the GPUs that will run the program"
      FIX "cmake \"-DCMAKE_CUDA_ARCHITECTURES=${default}\" ...")
  endif()
endfunction()

# Checks the architectures that are chosen by now, or else sets the default.
function(samebrot_settle_architectures)
  get_property(is_settled GLOBAL PROPERTY SAMEBROT_ARCHITECTURES_SETTLED)
  if(is_settled)
    return()
  endif()
  set_property(GLOBAL PROPERTY SAMEBROT_ARCHITECTURES_SETTLED TRUE)
  samebrot_known_architectures(known "${samebrot_clang}")
  set(SAMEBROT_KNOWN_ARCHITECTURES "${known}" CACHE INTERNAL "For AllArchitectures.cmake")
  samebrot_default_architectures(default "${known}")
  if(DEFINED CMAKE_CUDA_ARCHITECTURES)
    set(chosen "${CMAKE_CUDA_ARCHITECTURES}")
  elseif(NOT "$ENV{CUDAARCHS}" STREQUAL "")
    set(chosen "$ENV{CUDAARCHS}")
  else()
    set(CMAKE_CUDA_ARCHITECTURES "${default}" CACHE STRING "CUDA architectures")
    message(STATUS "Preflight: picked the architectures ${default}")
    return()
  endif()

  if(chosen STREQUAL "native")
    samebrot_check_native("${default}")
  elseif(chosen AND NOT chosen MATCHES "^all(-major)?$")
    foreach(entry IN LISTS chosen)
      string(REGEX MATCH "^([0-9]+)[af]?(-real|-virtual)?$" ignored "${entry}")
      if(NOT CMAKE_MATCH_1 IN_LIST known)
        list(JOIN known ", " known)
        set(compiler "CUDA ${samebrot_cuda_version}")
        if(samebrot_clang)
          string(APPEND compiler " with this clang")
        endif()
        samebrot_stop("${compiler} cannot build for the architecture \"${entry}\"."
          FOUND "${entry} in CMAKE_CUDA_ARCHITECTURES or CUDAARCHS"
          NEEDED "numbers among ${known}"
          FIX "cmake \"-DCMAKE_CUDA_ARCHITECTURES=${default}\" ..."
               "or use a toolkit that knows your GPU (CUDA 12 is the last for 50 to 72)")
      endif()
    endforeach()
  endif()
endfunction()

# A project without languages, such as a superbuild, can only hand the choice on.
function(samebrot_settle_without_languages)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if(languages MATCHES "^(NONE)?$")
    samebrot_settle_architectures()
  endif()
endfunction()

# A project may set a default of its own between project() and enabling CUDA, so ours waits until
# CMake starts to identify the CUDA compiler.
function(samebrot_select_architectures)
  if(DEFINED CMAKE_CUDA_ARCHITECTURES OR NOT "$ENV{CUDAARCHS}" STREQUAL "" OR CMAKE_SCRIPT_MODE_FILE)
    samebrot_settle_architectures()
  else()
    variable_watch(CMAKE_CUDA_COMPILER_ID_RUN samebrot_settle_architectures)
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL samebrot_settle_without_languages)
  endif()
endfunction()
