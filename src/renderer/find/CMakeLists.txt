samebrot_add_layer(find
  SOURCES steer.cpp
  USES plan scene support
  LIBRARIES fmt::fmt)
