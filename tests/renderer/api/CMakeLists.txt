samebrot_add_doctest(api
  SOURCES exact.cpp exact_test.cpp limits_test.cpp output_test.cpp renderer_test.cpp
  LIBRARIES samebrot_api)

add_test(NAME api.long_orbit COMMAND api_tests --no-skip "--test-case=*slow steps")
set_tests_properties(api.long_orbit PROPERTIES
  LABELS project FAIL_REGULAR_EXPRESSION "test cases: +0 ")
