samebrot_add_doctest(scene
  SOURCES corpus_test.cpp decimal_math_test.cpp fractint_test.cpp fuzz_target.cpp import_test.cpp
    palette_file_test.cpp png_test.cpp scene_test.cpp support.cpp
  LIBRARIES samebrot_scene PNG::PNG)
target_compile_definitions(scene_tests PRIVATE
  "SAMEBROT_CORPUS=\"${CMAKE_CURRENT_SOURCE_DIR}/corpus\"")

# docs/renderer/scenes.md gives the commands.
option(SAMEBROT_FUZZER "Build scene_fuzzer with clang's libFuzzer" OFF)
if(SAMEBROT_FUZZER)
  add_executable(scene_fuzzer fuzz_target.cpp)
  samebrot_configure_target(scene_fuzzer)
  target_link_libraries(scene_fuzzer PRIVATE samebrot_scene)
  target_link_options(scene_fuzzer PRIVATE -fsanitize=fuzzer)
endif()
