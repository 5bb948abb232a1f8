#include "cli/plain_warning.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "api/plain_watch.hpp"

namespace samebrot::cli {
namespace {

std::string cure_for_interior(const Scene& scene, const FitRequest& tried) {
  std::string cure =
      fmt::format("all interior at {} iterations: try {}--zoom-by 0.01 if it lies inside the set",
                  scene.iterations, tried.iterations ? "" : "--iterations auto, or ");
  // Only colours are watched, and an escaping sample may take this one too.
  if (std::ranges::find(scene.palette, scene.interior_color) == scene.palette.end()) return cure;
  return cure + "; or, as the palette has the interior's colour, " +
         (tried.colors ? "another --palette" : "--color-density fit");
}

std::string cure_for_one_color(const Scene& scene, const FitRequest& tried) {
  PlainWatch palette;
  for (const Rgb color : scene.palette) palette.look_at(color);
  if (palette.color()) return "nearly one colour, as the palette is: try another --palette";
  return tried.colors ? "nearly one colour, as the counts hardly differ: try --zoom-by 0.01"
                      : "nearly one colour: try --color-density fit";
}

}  // namespace

void warn_of_plain_picture(const Tally& tally, const Scene& scene, const FitRequest& tried) {
  if (tally.plain_colors().size() != tally.tasks() || (scene.width == 1 && scene.height == 1)) {
    return;
  }
  PlainWatch bands;
  for (const Rgb color : tally.plain_colors()) bands.look_at(color);
  if (!bands.color()) return;
  print_notice("warning: the picture is " + (bands.color() == scene.interior_color
                                                 ? cure_for_interior(scene, tried)
                                                 : cure_for_one_color(scene, tried)));
}

void warn_of_plain_frames(const Tally& tally, const Scene& scene, const FitRequest& tried) {
  const auto warn = [&](std::size_t frames, const std::string& cure) {
    if (frames == 0) return;
    print_notice(fmt::format("warning: {} of the {} frames made {} {}", frames, tally.tasks(),
                             frames == 1 ? "is" : "are", cure));
  };
  const auto interior =
      static_cast<std::size_t>(std::ranges::count(tally.plain_colors(), scene.interior_color));
  warn(interior, cure_for_interior(scene, tried));
  warn(tally.plain_colors().size() - interior, cure_for_one_color(scene, tried));
}

}  // namespace samebrot::cli
