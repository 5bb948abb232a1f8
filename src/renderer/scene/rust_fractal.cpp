// rust-fractal's .toml files.
#include "scene/import.hpp"
#include "support/text.hpp"

namespace samebrot {

bool is_rust_fractal(const Document& document) {
  return document.find("real") != nullptr || document.find("imag") != nullptr;
}

LoadedScene read_rust_fractal(const Document& document) {
  Import file(document);
  const Entry* type = document.find("fractal_type");
  file.refuse_formula_if(type != nullptr && lowercase(trim(type->value)) != "mandelbrot",
                         "fractal_type");
  file.refuse_formula_if(file.number("fractal_power", 2) != 2, "fractal_power");

  file.copy("real", "re");
  file.copy("imag", "im");
  file.copy("zoom", "zoom", "1");
  file.copy("iterations", "iterations", "1000");
  file.copy("image_width", "width");
  file.copy("image_height", "height");
  // The program's imaginary part grows with the row.
  file.scene.flip = true;
  file.copy_rotation("rotate", Import::Turn::same);

  for (const char* key : {"palette", "coloring_type"}) {
    file.lack_coloring_if(document.find(key) != nullptr, key);
  }
  file.lack_coloring_if(file.flag("lighting"), "lighting");
  return file.finish();
}

}  // namespace samebrot
