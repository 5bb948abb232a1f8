samebrot_add_layer(scene TOGETHER
  SOURCES decimal.cpp decimal_math.cpp document.cpp key_lines.cpp keys.cpp load.cpp palette.cpp
    palette_file.cpp par_file.cpp toml.cpp
    import.cpp fractint.cpp fraktaler3.cpp hybrid_formula.cpp imagina.cpp kalles_fraktaler.cpp
    rust_fractal.cpp
  USES image support
  LIBRARIES fmt::fmt GMP::GMP tomlplusplus::tomlplusplus)
