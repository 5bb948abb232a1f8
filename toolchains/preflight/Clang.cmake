# Finds a clang that can compile against the toolkit, and gives it the flags that it needs.
cmake_policy(VERSION 3.25)

# Sets <out> to the oldest clang whose CUDA headers work with toolkit <cuda_version>.
function(samebrot_oldest_clang out cuda_version)
  if(cuda_version VERSION_GREATER_EQUAL 13.0)
    set(${out} 22 PARENT_SCOPE)
  elseif(cuda_version VERSION_GREATER_EQUAL 12.0)
    set(${out} 17 PARENT_SCOPE)
  else()
    set(${out} 14 PARENT_SCOPE)
  endif()
endfunction()

# Sets <out> to the first installed clang that is <oldest> or later, else to the newest one.
function(samebrot_search_clang out oldest)
  file(TO_CMAKE_PATH "$ENV{ProgramFiles}" program_files)
  samebrot_installed_versions(candidates clang++ "${program_files}/LLVM/bin"
    "${samebrot_cache}/clang/bin")
  set(pick "")
  set(pick_version 0)
  foreach(program IN LISTS candidates)
    samebrot_identify_compiler(clang "${program}")
    if(clang_version GREATER pick_version)
      set(pick "${program}")
      set(pick_version "${clang_version}")
    endif()
    if(pick_version GREATER_EQUAL oldest)
      message(STATUS "Preflight: picked clang ${pick_version} (${pick}) for CUDA ${samebrot_cuda_version}")
      break()
    endif()
  endforeach()
  set(${out} "${pick}" PARENT_SCOPE)
endfunction()

# Newer clangs embed device code through helper programs that distributions package apart.
function(samebrot_check_clang_helpers clang version)
  execute_process(
    COMMAND "${clang}" "-###" -x cuda "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/empty.cpp"
      "--cuda-path=${CUDAToolkit_ROOT}" --cuda-gpu-arch=sm_75
    OUTPUT_QUIET ERROR_VARIABLE commands)
  if(commands MATCHES "\"([^\"\n]*clang-linker-wrapper[^\"\n]*)\"")
    samebrot_find_program(wrapper "${CMAKE_MATCH_1}")
    if(NOT wrapper)
      samebrot_stop("clang ${version} cannot link CUDA programs without its linker wrapper."
        FOUND "${clang}, but no clang-linker-wrapper beside it"
        NEEDED "clang-linker-wrapper ${version}"
        FIX "sudo apt install clang-tools-${version}"
        WINDOWS_FIX "install all of clang: winget install LLVM.LLVM")
    endif()
  endif()
endfunction()

function(samebrot_select_clang)
  if(CMAKE_GENERATOR MATCHES "Visual Studio")
    samebrot_stop("Visual Studio's generators compile CUDA with nvcc alone."
      FOUND "${CMAKE_GENERATOR}" NEEDED "Ninja" FIX "cmake --fresh -G Ninja ...")
  endif()
  samebrot_oldest_clang(oldest "${samebrot_cuda_version}")
  samebrot_chosen_program(program CMAKE_CUDA_COMPILER CUDACXX)
  if(NOT program)
    samebrot_search_clang(program "${oldest}")
  endif()

  set(found "no clang++ on PATH")
  set(clang_id "")
  if(program)
    samebrot_identify_compiler(clang "${program}")
    set(found "${program}, which is not clang")
    if(clang_id STREQUAL "clang")
      set(found "clang ${clang_version} (${program})")
    endif()
  endif()
  if(NOT clang_id STREQUAL "clang" OR clang_version LESS oldest)
    samebrot_stop("This compiler cannot serve as clang for CUDA ${samebrot_cuda_version}."
      FOUND "${found}, and CUDA ${samebrot_cuda_version} (${CUDAToolkit_ROOT})"
      NEEDED "clang ${oldest} or later"
      FIX "sudo apt install clang-${oldest} clang-tools-${oldest}   (or, in samebrot's source: ci/setup clang)"
           "then unset CUDACXX and CMAKE_CUDA_COMPILER, and run cmake --fresh"
           "or name an older toolkit: cmake --fresh -DCUDAToolkit_ROOT=/path/to/toolkit ..."
      WINDOWS_FIX "for Visual Studio: winget install LLVM.LLVM" ${samebrot_msys2_fix}
                   "then unset CUDACXX and CMAKE_CUDA_COMPILER, and run cmake --fresh")
  endif()
  samebrot_check_clang_helpers("${program}" "${clang_version}")
  if(NOT EXISTS "${samebrot_cuda_include}/curand_mtgp32_kernel.h")
    samebrot_stop("clang includes a header of cuRAND in every .cu file."
      FOUND "no curand_mtgp32_kernel.h in ${samebrot_cuda_include}"
      NEEDED "cuRAND's headers"
      FIX "install libcurand-dev (apt, conda) or nvidia-curand (pip) into this toolkit"
      WINDOWS_FIX "run NVIDIA's installer again, with cuRAND among the Development libraries")
  endif()

  samebrot_default_compiler(CUDA CUDACXX "${program}")
  samebrot_default_compiler(CXX CXX "${program}")
  set(samebrot_clang "${program}" PARENT_SCOPE)
  set(samebrot_clang_version "${clang_version}" PARENT_SCOPE)
endfunction()

macro(samebrot_set_clang_flags)
  # CUDA's headers refuse libc++ on x86 for nvcc's sake. clang has no trouble with it.
  samebrot_require_flags(CUDA -Wno-unknown-cuda-version -D_ALLOW_UNSUPPORTED_LIBCPP)
  samebrot_require_path_flag(-I "${samebrot_shims}/clang")

  # clang 22 embeds no PTX unless asked, and a later GPU would find no kernel image. Before 4.5,
  # CMake does not ask: it only says which architectures to leave out.
  if(CMAKE_VERSION VERSION_LESS 4.5)
    samebrot_require_flags(CUDA --cuda-include-ptx=all)
  endif()

  # Left alone, clang takes headers from /usr/local/include before the toolkit's, and with conda's
  # layout takes ptxas from PATH. Either may belong to another toolkit.
  if(NOT samebrot_cuda_include STREQUAL "/usr/include")
    samebrot_require_path_flag(-isystem "${samebrot_cuda_include}")
  endif()
  if(EXISTS "${CUDAToolkit_ROOT}/conda-meta")
    samebrot_require_path_flag(-B "${CUDAToolkit_ROOT}/bin")
  endif()
  # CUDA 13 moved Thrust, CUB and libcu++ to a folder that only nvcc knows.
  if(EXISTS "${samebrot_cuda_include}/cccl")
    samebrot_require_path_flag(-isystem "${samebrot_cuda_include}/cccl")
  endif()

  # Older clangs write names such as __func__.f into device debug information, which ptxas rejects.
  if(samebrot_clang_version LESS 22)
    set(CMAKE_CUDA_FLAGS_DEBUG "-g -Xarch_device -gline-tables-only" CACHE STRING "Debug flags")
  endif()
  # In gnu++ modes libstdc++ uses __float128, which the device pass may reject.
  if(NOT DEFINED CMAKE_CUDA_EXTENSIONS)
    set(CMAKE_CUDA_EXTENSIONS OFF)
  endif()

  # Older CMakes identify clang by compiling for sm_52, which CUDA 13 dropped.
  set(CMAKE_CUDA_COMPILER_ID_TEST_FLAGS_FIRST
    "--cuda-path=\"${CUDAToolkit_ROOT}\" --cuda-gpu-arch=sm_75")
  if(CMAKE_CUDA_COMPILER_TARGET)
    string(APPEND CMAKE_CUDA_COMPILER_ID_TEST_FLAGS_FIRST " --target=${CMAKE_CUDA_COMPILER_TARGET}")
  endif()
endmacro()

# A variable_watch() callback, on the first variable that CMake's select_compute_arch module sets.
# It asks only nvcc for the toolkit's version, and would choose the architectures of CUDA 7.
function(samebrot_tell_cuda_version)
  if(NOT CUDA_VERSION)
    set(CUDA_VERSION "${samebrot_cuda_version}" PARENT_SCOPE)
  endif()
endfunction()
