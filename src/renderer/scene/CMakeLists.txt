samebrot_add_layer(scene
  SOURCES decimal.cpp document.cpp key_lines.cpp keys.cpp load.cpp palette.cpp toml.cpp
    import.cpp fraktaler3.cpp hybrid_formula.cpp imagina.cpp kalles_fraktaler.cpp rust_fractal.cpp
  USES image support
  LIBRARIES fmt::fmt GMP::GMP tomlplusplus::tomlplusplus)
