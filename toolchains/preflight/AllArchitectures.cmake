# For clang, CMake spells out "all" and "all-major" from lists that are as old as CMake itself.
# This file is read once CMake has set them, and puts what the compilers know in their place.
block(SCOPE_FOR VARIABLES PROPAGATE CMAKE_CUDA_ARCHITECTURES_ALL CMAKE_CUDA_ARCHITECTURES_ALL_MAJOR)
  if(SAMEBROT_KNOWN_ARCHITECTURES)
    set(ALL "${SAMEBROT_KNOWN_ARCHITECTURES}")
    # As for nvcc, the oldest counts as a major one, and only the newest has PTX.
    set(ALL_MAJOR "${ALL}")
    list(POP_FRONT ALL_MAJOR oldest)
    list(FILTER ALL_MAJOR INCLUDE REGEX "0$")
    list(PREPEND ALL_MAJOR ${oldest})
    foreach(name ALL ALL_MAJOR)
      string(REPLACE ";" "-real;" CMAKE_CUDA_ARCHITECTURES_${name} "${${name}}")
    endforeach()
  endif()
endblock()
