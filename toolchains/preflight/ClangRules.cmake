# CMake reads this after its own description of clang as a CUDA compiler, which it amends.
include("${CMAKE_CURRENT_LIST_DIR}/AllArchitectures.cmake")

# CMake rules out link-time optimisation with separable compilation. But only the other languages'
# files need to take part in it, and clang can link those if it compiled them.
samebrot_chosen_program(samebrot_c CMAKE_C_COMPILER CC)
samebrot_chosen_program(samebrot_cxx CMAKE_CXX_COMPILER CXX)
if(samebrot_in_try_compile OR (samebrot_c MATCHES "clang[^/]*$" AND samebrot_cxx MATCHES "clang[^/]*$"))
  set(_CMAKE_CUDA_IPO_SUPPORTED_BY_CMAKE YES)
  set(_CMAKE_CUDA_IPO_MAY_BE_SUPPORTED_BY_COMPILER YES)
  set(CMAKE_CUDA_LINK_OPTIONS_IPO ${CMAKE_CUDA_COMPILE_OPTIONS_IPO})
  set(CMAKE_CUDA_COMPILE_OPTIONS_IPO "")
endif()
