samebrot_add_doctest(cpu SOURCES sampler_test.cpp slope_run_test.cpp
  LIBRARIES samebrot_api samebrot_cpu)
get_target_property(xsimd_headers xsimd INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(cpu_tests SYSTEM PRIVATE ${xsimd_headers})
