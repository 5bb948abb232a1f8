add_executable(samebrot
  audit.cpp
  command.cpp
  console.cpp
  main.cpp
  parser.cpp
  process_$<IF:$<PLATFORM_ID:Windows>,windows,posix>.cpp)
samebrot_configure_target(samebrot)
target_link_libraries(samebrot PRIVATE samebrot::render CLI11::CLI11 fmt::fmt)
target_link_libraries(samebrot PRIVATE samebrot_audit nlohmann_json::nlohmann_json)
set_target_properties(samebrot PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}>")
set_property(SOURCE parser.cpp PROPERTY COMPILE_DEFINITIONS SAMEBROT_VERSION="${PROJECT_VERSION}")
