samebrot_add_layer(film TOGETHER
  SOURCES film.cpp film_folder.cpp frame_check.cpp shoot.cpp
  USES api image scene support
  LIBRARIES fmt::fmt Threads::Threads)
