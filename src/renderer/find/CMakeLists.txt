samebrot_add_layer(find
  SOURCES minibrot.cpp nearby_orbit.cpp newton.cpp period_search.cpp steer.cpp
  USES plan scene support
  LIBRARIES fmt::fmt Threads::Threads)
