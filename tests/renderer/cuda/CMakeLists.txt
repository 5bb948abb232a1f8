samebrot_add_doctest(cuda SOURCES cuda_test.cpp LIBRARIES samebrot_cuda samebrot_cudart)
samebrot_add_doctest(current_device SOURCES current_device_test.cpp mock_runtime.cpp
  LIBRARIES samebrot_api samebrot_cudart)

add_executable(gpu_limits_tests gpu_test.cpp)
samebrot_configure_target(gpu_limits_tests)
target_link_libraries(gpu_limits_tests PRIVATE samebrot_test_main samebrot_api)
samebrot_add_gpu_test(gpu_limits gpu_limits_tests ARGS --test-case=*pieces)
samebrot_add_gpu_test(gpu_limits_iterations gpu_limits_tests ARGS --test-case=*limit)

samebrot_add_audit(samebrot_cuda NAME audit.kernels)
set_tests_properties(audit.kernels PROPERTIES FAIL_REGULAR_EXPRESSION "no PTX to audit")
set_property(TEST audit.kernels APPEND PROPERTY LABELS thorough)
# The other layers have no PTX, but their flags decide pixels too.
foreach(layer IN ITEMS scene plan cpu api film)
  samebrot_add_audit(samebrot_${layer} NAME audit.${layer})
endforeach()
