# The stand-ins for CUDA's runtime and driver. The launcher says where they go.
set(system $<IF:$<PLATFORM_ID:Windows>,windows,linux>)
set(api allocations.cpp copies.cpp devices.cpp errors.cpp functions.cpp launches.cpp limits.cpp
  observation.cpp pools.cpp registration.cpp streams.cpp)
samebrot_add_layer(runtime EMULATOR
  SOURCES ${api} arithmetic.cpp context.cpp footprint.cpp host_${system}.cpp images.cpp module.cpp occupancy.cpp
    stop.cpp
  USES machine binary ptxas
  LIBRARIES ${CMAKE_DL_LIBS})
# The lists of exports hide the rest.
set_target_properties(samebrot_runtime PROPERTIES CXX_VISIBILITY_PRESET default)
target_include_directories(samebrot_runtime PRIVATE
  $<TARGET_PROPERTY:samebrot_launcher,INCLUDE_DIRECTORIES>)

# add_stand_in(<target> <name on Linux> <name on Windows> NAMES <file> SOURCES <file>...
#              [DEFINED_IN <file>...])
function(add_stand_in target file windows_file)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" NAMES "SOURCES;DEFINED_IN")
  if(WIN32)
    set(file ${windows_file})
  endif()
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/${target}")
  add_custom_command(OUTPUT "${stem}.cpp" "${stem}.def" "${stem}.map" "${stem}.ld"
    COMMAND "${CMAKE_COMMAND}" -DNAMES=${arg_NAMES} "-DSOURCES=${arg_DEFINED_IN}" -DLIBRARY=${file}
      "-DOUTPUT=${stem}" -P write_exports.cmake
    DEPENDS write_exports.cmake ${arg_NAMES} ${arg_DEFINED_IN}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" VERBATIM)
  samebrot_add_stand_in(${target} ${file} ${arg_SOURCES} "${stem}.cpp")
  if(WIN32)
    target_sources(${target} PRIVATE "${stem}.def")
    target_link_libraries(${target} PRIVATE samebrot_runtime)
    target_link_options(${target} PRIVATE $<$<BOOL:${MINGW}>:-static>)
  else()
    # Its own C++ library suits any program. Its threads outlive a dlclose(), so it must too.
    target_link_libraries(${target} PRIVATE "${stem}.ld" samebrot_runtime)
    target_link_options(${target} PRIVATE -static-libstdc++ LINKER:-z,nodelete LINKER:-Bsymbolic
      LINKER:-soname,${file} "LINKER:--version-script=${stem}.map")
  endif()
endfunction()

foreach(major IN ITEMS 12 13)
  add_stand_in(samebrot_cudart${major} libcudart.so.${major} cudart64_${major}.dll
    NAMES runtime_names.txt SOURCES cuda${major}.cpp DEFINED_IN ${api} cuda${major}.cpp)
  # Nothing refers to the API, so an archive would not yield it.
  target_sources(samebrot_cudart${major} PRIVATE $<TARGET_OBJECTS:samebrot_runtime>)
endforeach()
add_stand_in(samebrot_cuda_driver libcuda.so.1 nvcuda.dll NAMES driver_names.txt
  SOURCES driver.cpp $<$<PLATFORM_ID:Windows>:static_runtime_windows.cpp>)
