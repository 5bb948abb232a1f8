add_library(found::elsewhere INTERFACE IMPORTED)
target_link_libraries(found::elsewhere INTERFACE CUDA::cudart_static)
add_program(by_import found::elsewhere)

if(OWN_TARGET)
  add_library(cudart_static STATIC IMPORTED)
  set_target_properties(cudart_static PROPERTIES IMPORTED_CONFIGURATIONS Release
    IMPORTED_LOCATION_RELEASE "${archive}" INTERFACE_LINK_OPTIONS -Lits_own_folder)
  add_program(by_own_target cudart_static)
endif()
