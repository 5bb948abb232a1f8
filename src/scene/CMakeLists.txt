target_sources(samebrot_render PRIVATE
  decimal.cpp document.cpp keys.cpp load.cpp palette.cpp text.cpp toml.cpp)
target_link_libraries(samebrot_render PRIVATE tomlplusplus::tomlplusplus)
