samebrot_add_doctest(machine
  SOURCES flow_test.cpp memory_test.cpp refusals_test.cpp rig.cpp teamwork_test.cpp
  LIBRARIES samebrot_machine)
target_compile_definitions(machine_tests PRIVATE
  SAMEBROT_CAN_OVERCOMMIT=$<IF:$<PLATFORM_ID:Windows>,false,true>)

add_executable(emulator_benchmark EXCLUDE_FROM_ALL benchmark.cpp)
samebrot_configure_target(emulator_benchmark)
target_link_libraries(emulator_benchmark PRIVATE samebrot_machine)
