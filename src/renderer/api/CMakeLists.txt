samebrot_add_layer(api TOGETHER
  SOURCES image_writer.cpp long_row.cpp output.cpp renderer.cpp
  USES cpu cuda image plan scene support
  LIBRARIES Threads::Threads)
