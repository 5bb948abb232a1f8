samebrot_add_doctest(cuda SOURCES cuda_test.cpp LIBRARIES samebrot_cuda samebrot_cudart)

samebrot_add_audit(samebrot_cuda NAME audit.kernels)
set_tests_properties(audit.kernels PROPERTIES FAIL_REGULAR_EXPRESSION "no PTX to audit")
# The other layers have no PTX, but their flags decide pixels too.
foreach(layer IN ITEMS scene plan cpu api film)
  samebrot_add_audit(samebrot_${layer} NAME audit.${layer})
endforeach()
