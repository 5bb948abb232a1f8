samebrot_add_layer(isa EMULATOR TOGETHER
  SOURCES approximate.cpp bitwise.cpp compare.cpp convert.cpp float_format.cpp floating.cpp
    integer.cpp operation.cpp video.cpp
  USES approx ptx)
# Its private names are those of the integers' functions.
set_property(SOURCE floating.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)

# samebrot::portable turns GCC's vectoriser off for the sake of complex products, which these files
# do not have. GCC would also turn a loop into a memcpy that moves only 16 bytes at a time.
function(samebrot_add_vector_set source)
  target_sources(samebrot_isa PRIVATE ${source})
  if(NOT MSVC)
    list(APPEND ARGN -O3 -ftree-vectorize -fno-trapping-math
      $<$<CXX_COMPILER_ID:GNU>:-fno-tree-loop-distribute-patterns>)
  endif()
  set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${ARGN}")
endfunction()
# Without errno, a square root is the processor's own.
if(NOT MSVC)
  target_compile_options(samebrot_isa PRIVATE -fno-math-errno)
endif()

samebrot_add_vector_set(matrix.cpp)
samebrot_add_vector_set(vector_baseline.cpp)
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  target_sources(samebrot_isa PRIVATE detect_other.cpp)
  return()
endif()
if(MSVC)
  samebrot_add_vector_set(vector_avx2.cpp /arch:AVX2)
else()
  samebrot_add_vector_set(vector_avx2.cpp -mavx2 -mfma)
endif()
if(MSVC OR CMAKE_CXX_SIMULATE_ID STREQUAL "MSVC")
  target_sources(samebrot_isa PRIVATE detect_x86_msvc.cpp)
  target_link_libraries(samebrot_isa PRIVATE xsimd)
else()
  target_sources(samebrot_isa PRIVATE detect_x86_gnu.cpp)
endif()
