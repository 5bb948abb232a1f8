string(APPEND CMAKE_CXX_FLAGS " -std=c++11")
add_definitions(-ffast-math)
add_library(vendor INTERFACE IMPORTED)
set_property(TARGET vendor PROPERTY INTERFACE_COMPILE_OPTIONS -funsafe-math-optimizations)

add_library(halve OBJECT halve.c)
set_target_properties(halve PROPERTIES C_STANDARD 90 C_EXTENSIONS OFF)
target_link_libraries(halve PRIVATE vendor)

function(add_old)
  add_library(old STATIC twice.cpp $<TARGET_OBJECTS:halve>)
  target_link_libraries(old PUBLIC speed)
endfunction()
cmake_language(DEFER CALL add_old)
