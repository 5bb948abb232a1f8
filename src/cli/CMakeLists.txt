add_executable(samebrot
  command.cpp
  console.cpp
  main.cpp
  parser.cpp
  process_$<IF:$<PLATFORM_ID:Windows>,windows,posix>.cpp)
samebrot_configure_target(samebrot)
target_link_libraries(samebrot PRIVATE samebrot::render CLI11::CLI11 fmt::fmt)
set_target_properties(samebrot PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}>")
set_property(SOURCE parser.cpp PROPERTY COMPILE_DEFINITIONS SAMEBROT_VERSION="${PROJECT_VERSION}")
