# The stand-ins for CUDA's libraries. The launcher says where they go.
set(calls allocations.cpp arrays.cpp blas_handles.cpp blas_matrices.cpp blas_systems.cpp
  blas_vectors.cpp captures.cpp
  contexts.cpp copies.cpp devices.cpp entry_points.cpp errors.cpp executables.cpp functions.cpp
  graphs.cpp launches.cpp listeners.cpp managed.cpp mappings.cpp modules.cpp nodes.cpp peers.cpp
  pointers.cpp pools.cpp processes.cpp refusals.cpp registration.cpp shaped_copies.cpp
  stream_values.cpp streams.cpp tensor_maps.cpp textures.cpp user_objects.cpp)
samebrot_add_layer(cuda_api EMULATOR TOGETHER SOURCES call.cpp node_commands.cpp ${calls}
  USES blas checks)

set(fronts cudart12 cudart13 cuda_driver cublas12 cublas13)
set(written "")
foreach(stem IN ITEMS entries ${fronts})
  list(APPEND written ${stem}.cpp ${stem}.def ${stem}.map)
endforeach()
add_custom_command(OUTPUT ${written}
  COMMAND "${CMAKE_COMMAND}" "-DSOURCES=${calls}" "-DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}"
    -P write_exports.cmake
  DEPENDS write_exports.cmake aliases.txt blas_names.txt driver_names.txt runtime_names.txt ${calls}
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" VERBATIM)

# add_api_library(<stem of what is written for it> <name on Linux> <name on Windows>)
function(add_api_library stem file windows_file)
  set(target samebrot_${stem})
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/${stem}")
  if(WIN32)
    samebrot_add_stand_in(${target} ${windows_file} SHARED "${stem}.cpp" "${stem}.def")
    target_link_options(${target} PRIVATE $<$<BOOL:${MINGW}>:-static>)
  else()
    samebrot_add_stand_in(${target} ${file} SHARED "${stem}.cpp")
    # Its own C++ library suits any program. The device's threads outlive a dlclose(), so it must too.
    target_link_options(${target} PRIVATE -static-libstdc++ LINKER:-z,nodelete LINKER:--as-needed
      "LINKER:--version-script=${stem}.map")
    set_target_properties(${target} PROPERTIES INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)
  endif()
endfunction()

# All the state is in this one, so a process has one device whichever fronts it loads.
add_api_library(entries samebrot-device.so samebrot-device.dll)
target_sources(samebrot_entries PRIVATE $<$<PLATFORM_ID:Windows>:static_runtime_windows.cpp>)
target_link_libraries(samebrot_entries PRIVATE samebrot_cuda_api)

add_api_library(cudart12 libcudart.so.12 cudart64_12.dll)
add_api_library(cudart13 libcudart.so.13 cudart64_13.dll)
add_api_library(cuda_driver libcuda.so.1 nvcuda.dll)
add_api_library(cublas12 libcublas.so.12 cublas64_12.dll)
add_api_library(cublas13 libcublas.so.13 cublas64_13.dll)
list(TRANSFORM fronts PREPEND samebrot_)
foreach(front IN LISTS fronts)
  target_link_libraries(${front} PRIVATE samebrot_entries)
  target_include_directories(${front} PRIVATE $<TARGET_PROPERTY:samebrot_cuda_api,INCLUDE_DIRECTORIES>)
endforeach()
