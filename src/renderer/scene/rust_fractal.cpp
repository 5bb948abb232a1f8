// rust-fractal's .toml files.
#include <cmath>

#include "samebrot/math.hpp"
#include "scene/import.hpp"
#include "support/text.hpp"

namespace samebrot {
namespace {

/// Those read here, then those that only tune the program or a colouring that is named as lacking.
constexpr std::string_view rust_fractal_keys =
    "real,imag,zoom,iterations,rotate,image_width,image_height,fractal_type,fractal_power,"
    "palette,palette_iteration_span,palette_offset,palette_cyclic,coloring_type,lighting,"
    "distance_color,analytic_derivative,frames,frame_offset,remove_centre,jitter,"
    "approximation_order,auto_adjust_iterations,data_storage_interval,display_glitches,"
    "distance_transition,experimental,export,glitch_*,jitter_factor,lighting_*,probe_sampling,"
    "series_approximation_*,show_output,stripe_scale,valid_iteration_*,zoom_scale";

Palette cycle_of(const Import& file) {
  Palette colors = file.colors("palette");
  // A list may close its cycle by repeating the first colour.
  if (colors.size() > 1 && colors.front() == colors.back()) colors.pop_back();
  return colors;
}

void read_palette(Import& file) {
  if (const Palette colors = cycle_of(file); !colors.empty()) file.scene.palette = colors;
}

void read_palette_cycle(Import& file) {
  const double span = file.number("palette_iteration_span", 100);
  const double offset = file.number("palette_offset", 0);
  if (span < 1e-6 || span > 1e30) throw InputError("the span is out of range");
  // The program's larger escape radius only shifts the smooth count.
  constexpr double their_radius = 1e8;
  const double count_shift =
      samebrot::log2(samebrot::log(their_radius) / samebrot::log(file.scene.escape_radius));
  const double cycles = offset + count_shift / span;
  file.scene.color_scale = ColorScale::linear;
  file.scene.color_density = 1 / span;
  file.scene.color_offset = cycles - std::floor(cycles);
}

/// Colours that cannot be read are named, and do not cost the user the location.
void read_colors(Import& file, const Document& document) {
  const auto attempt = [&](void (*read)(Import&), std::string_view keys) {
    try {
      read(file);
    } catch (const InputError&) {
      file.lack_coloring_if(true, keys);
    }
  };
  attempt(read_palette, "palette");
  if (document.find("palette") != nullptr || document.find("palette_iteration_span") != nullptr ||
      document.find("palette_offset") != nullptr) {
    attempt(read_palette_cycle, "palette_iteration_span or palette_offset");
  }
}

void note_lacking(Import& file, const Document& document) {
  if (const Entry* type = document.find("coloring_type")) {
    const std::string name = lowercase(trim(type->value));
    file.lack_coloring_if(name != "smooth" && name != "smooth_iteration" && name != "iteration",
                          "coloring_type");
  }
  for (const char* key : {"lighting", "distance_color", "analytic_derivative"}) {
    file.lack_coloring_if(file.differs(key, 0), key);
  }
  file.lack_coloring_if(file.differs("palette_cyclic", 1), "palette_cyclic");
  file.ignore_if(file.differs("frames", 1), "frames");
  for (const char* key : {"frame_offset", "remove_centre", "jitter"}) {
    file.ignore_if(file.differs(key, 0), key);
  }
}

}  // namespace

bool is_rust_fractal(const Document& document) {
  return document.find("real") != nullptr || document.find("imag") != nullptr ||
         document.find("palette_iteration_span") != nullptr;
}

Palette rust_fractal_palette(const Document& document) { return cycle_of(Import(document)); }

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

  read_colors(file, document);
  note_lacking(file, document);
  file.warn_of_other_keys("rust-fractal", rust_fractal_keys);
  return file.finish();
}

}  // namespace samebrot
