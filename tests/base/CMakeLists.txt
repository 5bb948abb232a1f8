samebrot_add_doctest(base SOURCES cxx_tokens_test.cpp LIBRARIES samebrot_base)

# A program under QEMU cannot start another of its kind.
if(WIN32 OR NOT CMAKE_CROSSCOMPILING)
  add_executable(base_parrot parrot.cpp)
  samebrot_configure_target(base_parrot)
  target_link_libraries(base_parrot PRIVATE samebrot_base)
  target_sources(base_tests PRIVATE child_test.cpp)
  add_dependencies(base_tests base_parrot)
endif()
