samebrot_add_doctest(cuda SOURCES cuda_test.cpp LIBRARIES samebrot_cuda samebrot_cudart)
samebrot_add_doctest(current_device SOURCES current_device_test.cpp mock_runtime.cpp
  LIBRARIES samebrot_api samebrot_cudart)
samebrot_add_doctest(gpu_limits SOURCES gpu_test.cpp LIBRARIES samebrot_api)
set_tests_properties(gpu_limits PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED LABELS gpu)

samebrot_add_audit(samebrot_cuda NAME audit.kernels)
set_tests_properties(audit.kernels PROPERTIES FAIL_REGULAR_EXPRESSION "no PTX to audit")
# The other layers have no PTX, but their flags decide pixels too.
foreach(layer IN ITEMS scene plan cpu api film)
  samebrot_add_audit(samebrot_${layer} NAME audit.${layer})
endforeach()
