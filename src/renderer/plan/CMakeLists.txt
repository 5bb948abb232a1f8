samebrot_add_layer(plan TOGETHER
  SOURCES coloring.cpp cut_product.cpp fixed_point.cpp orbit.cpp orbit_keeper.cpp
    orbit_table.cpp orbit_walk.cpp plan.cpp planner.cpp probe.cpp view.cpp
  USES fractal scene support
  LIBRARIES fmt::fmt Threads::Threads)
target_link_libraries(samebrot_plan PUBLIC GMP::GMP)

# It needs the vector operators of GCC and clang. On Windows, GCC cannot align vectors on the stack.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" AND NOT MSVC
   AND NOT CMAKE_CXX_SIMULATE_ID STREQUAL "MSVC"
   AND NOT (WIN32 AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU"))
  target_sources(samebrot_plan PRIVATE short_product_ifma.cpp)
else()
  target_sources(samebrot_plan PRIVATE short_product_absent.cpp)
endif()
