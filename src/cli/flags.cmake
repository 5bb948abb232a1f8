# What flags.cpp needs: the kit's own list of flags.
samebrot_nvcc_flags(kit_flags)
samebrot_cmath_nvcc_flags(cmath_flags)
list(APPEND kit_flags ${cmath_flags})
list(JOIN kit_flags " " kit_flags)
target_compile_definitions(samebrot PRIVATE "SAMEBROT_NVCC_FLAGS=\"${kit_flags}\""
  "SAMEBROT_NVCC_HOST_IS_GNU=$<NOT:$<PLATFORM_ID:Windows>>")
