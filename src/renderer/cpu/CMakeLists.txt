samebrot_add_layer(cpu
  SOURCES engine.cpp sample_scalar.cpp
  USES fractal plan support
  LIBRARIES fmt::fmt Threads::Threads)
# Headers only: Debian 12's xsimd target also names a library that it never defines.
get_target_property(xsimd_headers xsimd INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(samebrot_cpu SYSTEM PRIVATE ${xsimd_headers})

# One file for each instruction set, chosen at run time.
function(samebrot_add_sampler source)
  target_sources(samebrot_cpu PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${ARGN}")
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  if(MSVC)
    samebrot_add_sampler(sample_avx2.cpp /arch:AVX2)
    samebrot_add_sampler(sample_avx512.cpp /arch:AVX512)
  else()
    samebrot_add_sampler(sample_avx2.cpp -mavx2 -mfma)
    # GCC 12 warns inside its own header about most AVX-512 intrinsics.
    samebrot_add_sampler(sample_avx512.cpp -mavx512f -mavx512cd -mavx512dq -mavx512bw -mfma
      $<$<CXX_COMPILER_ID:GNU>:-Wno-uninitialized> $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  endif()
  if(MSVC OR CMAKE_CXX_SIMULATE_ID STREQUAL "MSVC")
    target_sources(samebrot_cpu PRIVATE detect_x86_msvc.cpp)
  else()
    target_sources(samebrot_cpu PRIVATE detect_x86_gnu.cpp)
  endif()
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
  target_sources(samebrot_cpu PRIVATE detect_aarch64.cpp sample_neon.cpp)
else()
  target_sources(samebrot_cpu PRIVATE detect_other.cpp)
endif()
