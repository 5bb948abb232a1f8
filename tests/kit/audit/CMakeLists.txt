samebrot_add_doctest(audit SOURCES hazard_test.cpp parser_test.cpp report_test.cpp
  source_test.cpp toolchain_header_test.cpp LIBRARIES samebrot_audit)

add_test(NAME audit.command COMMAND "${CMAKE_COMMAND}"
  "-Dsamebrot=${CMAKE_CROSSCOMPILING_EMULATOR};$<TARGET_FILE:samebrot>"
  -P "${CMAKE_CURRENT_SOURCE_DIR}/command_test.cmake")

if(SAMEBROT_CUDA)
  # This cell's compiler, with its default flags, must be caught at each line of hazards.cu.
  add_library(audit_hazards OBJECT EXCLUDE_FROM_ALL hazards.cu)
  samebrot_add_audit(audit_hazards NAME audit.hazards ARCHITECTURES 75)
  # A Debug build inlines nothing, and an older clang's PTX does not say where it inlined, so there
  # an intrinsic's line is in the toolkit's header.
  set(knows_callers "$<CONFIG:Release>")
  if(CMAKE_CUDA_COMPILER_ID STREQUAL "Clang" AND CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 22)
    set(knows_callers 0)
  endif()
  set(expected
    "without -ffp-contract=off"
    "hazards.cu:9:[^\n]*mul.f64 may be fused in kernel '[a-z ]*demo::product<"
    "$<${knows_callers}:hazards.cu:13:>[^\n]*sin.approx.f32[^\n]*kernel 'demo::wave"
    "hazards.cu:16:[^\n]*add.rn.ftz.f32 flushes"
    "$<${knows_callers}:hazards.cu:19:>[^\n]*thread order[^\n]*kernel 'demo::total"
    "$<${knows_callers}:hazards.cu:24:>[^\n]*tensor cores[^\n]*kernel 'demo::matrix"
    "audit_hazards failed its audit")
  list(JOIN expected ".*" expected)
  set_tests_properties(audit.hazards PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")

  # This toolkit's maths functions must all be known by their fingerprints.
  add_library(audit_maths OBJECT maths_calls.cu)
  target_link_libraries(audit_maths PRIVATE samebrot::portable)
  set_property(TARGET audit_maths PROPERTY CUDA_ARCHITECTURES 75-virtual)
  if(CMAKE_CUDA_COMPILER_ID STREQUAL "Clang")
    set_property(TARGET audit_maths PROPERTY CUDA_ARCHITECTURES 75)
    target_compile_options(audit_maths PRIVATE --cuda-device-only -S -Qunused-arguments)
  else()
    set_property(TARGET audit_maths PROPERTY CUDA_PTX_COMPILATION ON)
  endif()
  add_test(NAME audit.maths COMMAND "${CMAKE_COMMAND}" "-Dptx=$<TARGET_OBJECTS:audit_maths>"
    "-Dsamebrot=${CMAKE_CROSSCOMPILING_EMULATOR};$<TARGET_FILE:samebrot>"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/maths_test.cmake")
endif()
