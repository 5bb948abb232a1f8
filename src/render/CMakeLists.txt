target_sources(samebrot_render PRIVATE
  big_integer.cpp coloring.cpp orbit.cpp orbit_table.cpp plan.cpp planner.cpp probe.cpp renderer.cpp
  view.cpp)
target_link_libraries(samebrot_render PRIVATE GMP::GMP)
