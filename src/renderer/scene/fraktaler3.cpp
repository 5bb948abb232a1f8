// Fraktaler 3's .f3.toml files.
#include <algorithm>
#include <array>
#include <cmath>

#include "scene/import.hpp"
#include "support/text.hpp"

namespace samebrot {
namespace {

/// Those read or checked here, then those that only tune the program.
constexpr std::string_view fraktaler3_keys =
    "program,location.real,location.imag,location.zoom,image.width,image.height,"
    "bailout.iterations,bailout.escape_radius,transform.*,formula.*,colour.*,postprocessing.*,"
    "version,image.subframes,image.subsampling,image.supersampling,image.dpi,bailout.maximum_*,"
    "bailout.inscape_radius,reference.*,algorithm.*,newton.*,opencl.*,render.*";

bool has_table(const Document& document, std::string_view prefix) {
  return std::any_of(document.entries.begin(), document.entries.end(),
                     [&](const Entry& entry) { return entry.key.starts_with(prefix); });
}

/// `entry` comes from one of the [[formula]] blocks, which take turns as the iteration's step.
void check_fraktaler3_formula(const Document& document, const Entry& entry) {
  const Document alone{document.origin, {entry}};
  const Import block(alone);
  if (entry.key == "formula.power") {
    block.refuse_formula_if(block.number(entry.key, 2) != 2, entry.key);
  } else if (entry.key == "formula.opcodes") {
    std::string opcodes = lowercase(entry.value);
    std::erase_if(opcodes, [](char c) { return white_space.find(c) != std::string_view::npos; });
    // `mul` multiplies by the z that `store` kept, or else by the z that the step began with.
    constexpr std::array squares{"", "sqradd", "muladd", "storesqradd", "storemuladd"};
    block.refuse_formula_if(std::find(squares.begin(), squares.end(), opcodes) == squares.end(),
                            entry.key);
  } else {
    block.refuse_formula_if(block.flag(entry.key), entry.key);
  }
}

void check_transforms(const Import& file, const Document& document) {
  // The amount is in hundredths of an octave.
  file.refuse_transform_if(
      std::abs(file.number("transform.stretch_amount", 0)) > 100 * negligible_stretch,
      "transform.stretch_amount", "a stretch");
  file.refuse_transform_if(file.flag("transform.exponential_map"), "transform.exponential_map",
                           "an exponential map");

  constexpr std::string_view table = "transform.";
  constexpr std::array known{"reflect",       "rotate",         "vertical_flip",
                             "stretch_angle", "stretch_amount", "exponential_map"};
  for (const Entry& entry : document.entries) {
    file.refuse_transform_if(
        entry.key.starts_with(table) &&
            std::find(known.begin(), known.end(), entry.key.substr(table.size())) == known.end(),
        entry.key, "an unknown transform");
  }
}

}  // namespace

bool is_fraktaler3(const Document& document) {
  const Entry* program = document.find("program");
  return (program != nullptr && lowercase(trim(program->value)) == "fraktaler-3") ||
         has_table(document, "location.") || has_table(document, "bailout.") ||
         has_table(document, "image.") || has_table(document, "transform.") ||
         has_table(document, "formula.");
}

LoadedScene read_fraktaler3(const Document& document) {
  Import file(document);
  for (const Entry& entry : document.entries) {
    if (entry.key.starts_with("formula.")) check_fraktaler3_formula(document, entry);
  }
  check_transforms(file, document);

  // The program leaves its defaults out of a file.
  Scene& scene = file.scene;
  file.copy("location.real", "re", "0");
  file.copy("location.imag", "im");
  file.copy("location.zoom", "zoom", "1");
  file.copy("image.width", "width", "1024");
  file.copy("image.height", "height", "576");
  file.copy("bailout.iterations", "iterations", "1024");
  scene.escape_radius = std::clamp(file.number("bailout.escape_radius", 625), 2.0, 1e9);

  // `reflect` mirrors the offset after turning it. `vertical_flip` turns the saved picture over,
  // which mirrors the offset first, as a scene's flip does.
  const bool reflect = file.flag("transform.reflect");
  scene.flip = reflect != file.flag("transform.vertical_flip");
  file.copy_rotation("transform.rotate", reflect ? Import::Turn::opposite : Import::Turn::same);

  file.lack_coloring_if(has_table(document, "colour."), "[colour]");
  file.lack_coloring_if(has_table(document, "postprocessing."), "[postprocessing]");
  file.ignore_if(file.differs("render.zoom_out_sequence", 0), "render.zoom_out_sequence");
  file.warn_of_other_keys("Fraktaler 3", fraktaler3_keys);
  return file.finish();
}

}  // namespace samebrot
