add_library(machine_rig STATIC cases.cpp matrix_cases.cpp rig.cpp)
samebrot_configure_target(machine_rig)
target_include_directories(machine_rig INTERFACE .)
target_link_libraries(machine_rig PUBLIC samebrot_machine isa_samples)

samebrot_add_doctest(machine
  SOURCES events_test.cpp flow_test.cpp memory_test.cpp recorded_test.cpp refusals_test.cpp
    rig_checks.cpp teamwork_test.cpp
  LIBRARIES machine_rig)
target_compile_definitions(machine_tests PRIVATE
  SAMEBROT_CAN_OVERCOMMIT=$<IF:$<PLATFORM_ID:Windows>,false,true>
  SAMEBROT_MACHINE_TESTS="${CMAKE_CURRENT_SOURCE_DIR}")

if(TARGET gpu_runner)
  add_executable(record_machine record.cpp)
  samebrot_configure_target(record_machine)
  target_link_libraries(record_machine PRIVATE machine_rig gpu_runner)
endif()
