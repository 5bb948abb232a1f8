samebrot_add_layer(find TOGETHER
  SOURCES color_track.cpp fit.cpp minibrot.cpp nearby_orbit.cpp newton.cpp period_search.cpp
    reference.cpp steer.cpp survey.cpp
  USES film plan scene support
  LIBRARIES fmt::fmt Threads::Threads)
