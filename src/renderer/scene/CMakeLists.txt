samebrot_add_layer(scene
  SOURCES decimal.cpp document.cpp keys.cpp load.cpp palette.cpp toml.cpp
    import.cpp fraktaler3.cpp kalles_fraktaler.cpp rust_fractal.cpp
  USES image support
  LIBRARIES fmt::fmt tomlplusplus::tomlplusplus)
