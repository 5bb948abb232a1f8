samebrot_add_layer(plan
  SOURCES coloring.cpp fixed_point.cpp orbit.cpp orbit_table.cpp orbit_walk.cpp plan.cpp planner.cpp
    probe.cpp view.cpp
  USES fractal scene support
  LIBRARIES fmt::fmt Threads::Threads)
target_link_libraries(samebrot_plan PUBLIC GMP::GMP)
