target_sources(samebrot_render PRIVATE
  decimal.cpp document.cpp keys.cpp load.cpp palette.cpp text.cpp toml.cpp
  import.cpp fraktaler3.cpp kalles_fraktaler.cpp rust_fractal.cpp)
target_link_libraries(samebrot_render PRIVATE tomlplusplus::tomlplusplus)
