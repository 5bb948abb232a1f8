# Small projects that use samebrot from outside. None of them builds the renderer again.
find_package(Python3 3.10 QUIET COMPONENTS Interpreter)

set(program ${CMAKE_CROSSCOMPILING_EMULATOR} "$<TARGET_FILE:samebrot>")
list(JOIN program "|" program)
set(environment
  "SAMEBROT_BUILD=${PROJECT_BINARY_DIR}" "SAMEBROT_CONFIG=$<CONFIG>" "SAMEBROT_PROGRAM=${program}"
  "SAMEBROT_NOTICES=zlib $<$<BOOL:${SAMEBROT_CUDA}>:cuda-runtime>"
  CUDAARCHS=75 PYTHONDONTWRITEBYTECODE=1)
if(SAMEBROT_CUDA)
  cmake_path(GET CUDAToolkit_BIN_DIR PARENT_PATH toolkit)
  list(APPEND environment "CUDAToolkit_ROOT=${toolkit}")
endif()
# These projects go through the same cache as this one, if it has one.
foreach(language IN ITEMS CXX CUDA)
  string(REPLACE ";" "\\;" launcher "${CMAKE_${language}_COMPILER_LAUNCHER}")
  list(APPEND environment "CMAKE_${language}_COMPILER_LAUNCHER=${launcher}")
endforeach()
cmake_path(GET CMAKE_COMMAND PARENT_PATH cmake_folder)

function(samebrot_add_consumer_test file suite name label)
  add_test(NAME consumer.${name}
    COMMAND "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/${file}" ${suite}.test_${name})
  set_tests_properties(consumer.${name} PROPERTIES
    ENVIRONMENT "${environment}" ENVIRONMENT_MODIFICATION "PATH=path_list_prepend:${cmake_folder}"
    LABELS "${label}" SKIP_RETURN_CODE 77)
  if(NOT Python3_FOUND OR NOT SAMEBROT_INSTALL)
    set_tests_properties(consumer.${name} PROPERTIES DISABLED TRUE)
  endif()
endfunction()

if(WIN32)
  # Only a Windows cell can run these, so they are no `project` tests.
  samebrot_add_consumer_test(test_renderer.py Renderer zip windows)
  if(SAMEBROT_CUDA AND CMAKE_CROSSCOMPILING_EMULATOR)
    samebrot_add_consumer_test(test_kit.py Cross mingw windows)
  endif()
elseif(NOT CMAKE_CROSSCOMPILING)
  foreach(name IN ITEMS tutorial moved_prefix git_url flags)
    samebrot_add_consumer_test(test_kit.py Kit ${name} project)
  endforeach()
  foreach(name IN ITEMS library tar deb)
    samebrot_add_consumer_test(test_renderer.py Renderer ${name} project)
  endforeach()
endif()
