samebrot_add_layer(plan
  SOURCES big_integer.cpp coloring.cpp orbit.cpp orbit_table.cpp plan.cpp planner.cpp probe.cpp
    view.cpp
  USES fractal scene support
  LIBRARIES fmt::fmt Threads::Threads)
target_link_libraries(samebrot_plan PUBLIC GMP::GMP)
