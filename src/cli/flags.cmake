# What flags.cpp needs: the kit's own list of flags, and clang-nvcc's search for the toolkit.
samebrot_nvcc_flags(kit_flags)
samebrot_cmath_nvcc_flags(cmath_flags)
list(APPEND kit_flags ${cmath_flags})
list(JOIN kit_flags " " kit_flags)
target_sources(samebrot PRIVATE flags.cpp)
set_property(SOURCE flags.cpp PROPERTY COMPILE_DEFINITIONS "SAMEBROT_NVCC_FLAGS=\"${kit_flags}\""
  "SAMEBROT_NVCC_HOST_IS_GNU=$<NOT:$<PLATFORM_ID:Windows>>")

samebrot_clang_nvcc_sources(search_sources "${WIN32}")
list(FILTER search_sources INCLUDE REGEX "/(session|system_[a-z]+|text|tools)\\.cpp$")
add_library(samebrot_toolkit_search STATIC ${search_sources})
samebrot_configure_target(samebrot_toolkit_search)
set_target_properties(samebrot_toolkit_search PROPERTIES UNITY_BUILD ON)
get_target_property(search_definitions clang-nvcc COMPILE_DEFINITIONS)
target_compile_definitions(samebrot_toolkit_search PRIVATE ${search_definitions})
target_link_libraries(samebrot PRIVATE samebrot_toolkit_search)
