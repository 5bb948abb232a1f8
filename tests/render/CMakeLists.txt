samebrot_add_doctest(render
  SOURCES exact.cpp exact_test.cpp orbit_test.cpp renderer_test.cpp wide_test.cpp
  LIBRARIES samebrot::render GMP::GMP)
if(SAMEBROT_CUDA)
  target_sources(render_tests PRIVATE cuda_test.cpp)
  target_link_libraries(render_tests PRIVATE samebrot_cudart)
endif()

add_test(NAME render.long_orbit COMMAND render_tests --no-skip "--test-case=*slow steps")
set_tests_properties(render.long_orbit PROPERTIES
  LABELS project FAIL_REGULAR_EXPRESSION "test cases: +0 ")
