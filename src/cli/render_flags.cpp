// From flags to a Scene and RenderOptions.
#include "cli/render_flags.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <string>
#include <utility>

#include "cli/console.hpp"
#include "cluster/job.hpp"
#include "scene/decimal.hpp"
#include "support/text.hpp"

namespace samebrot::cli {
namespace {

/// Each sets the scene's key of the same name.
std::vector<Parameter> scene_flags() {
  return {
      {"--center", "RE,IM", "The centre of the view, to any number of digits"},
      {"--zoom", "Z", "The view is 4/Z high"},
      {"--size", "WxH", "In pixels"},
      {"--iterations", "N", "The iteration limit"},
      {"--samples", "N", "Average N x N samples for each pixel"},
      {"--rotate", "DEGREES", "Turn the picture clockwise"},
      {"--escape-radius", "R", "An orbit escapes beyond this"},
      {"--method", "WORD", "auto, direct or perturbation"},
      {"--precision", "WORD", "double or single"},
      {"--orbit-bits", "N", "The reference orbit's precision, or auto"},
      {"--palette", "NAME|FILE",
       fmt::format("{}, a Fractint .map file, or #rrggbb,#rrggbb,...",
                   fmt::join(palette_names(), ", "))},
      {"--color-scale", "WORD", "sqrt or linear"},
      {"--color-density", "X", "Palette cycles for each unit of the scale, or auto"},
      {"--color-offset", "X", "Where the palette starts, in cycles"},
      {"--interior-color", "#RRGGBB", "The colour of the set itself"},
      {"--shading", "WORD", "none or distance"},
  };
}

Backend parse_backend(const std::string& text) {
  const std::string word = lowercase(text);
  if (word == "auto") return Backend::automatic;
  if (word == "cuda") return Backend::cuda;
  if (word == "cpu") return Backend::cpu;
  throw InputError(fmt::format("backend: {} is not one of auto, cuda, cpu", excerpt(text)));
}

}  // namespace

std::vector<Parameter> with_render_flags(std::vector<Parameter> own) {
  const std::vector<Parameter> scene = scene_flags();
  own.insert(own.end(), scene.begin(), scene.end());
  own.insert(own.end(),
             {{"--flip", "", "Point the imaginary axis down"},
              {"--no-flip", "", "Point it up, whatever the scene file says"},
              {"--backend", "WORD", "auto, cuda or cpu; no flag from here on changes a pixel"},
              {"--device", "N", "Which GPU, from 0"},
              {"--threads", "N", "CPU threads for rendering and compression (default: all cores)"},
              {"--simd", "WORD", "avx512, avx2, neon or scalar (default: the widest)"},
              {"--no-mpi", "", "Work alone, even when started by an MPI launcher"},
              {"--json", "", "Report as JSON"}});
  return own;
}

Scene load_scene_and_warn(const std::filesystem::path& file) {
  LoadedScene loaded = load_scene(file);
  for (const std::string& warning : loaded.warnings) print_notice("warning: " + warning);
  return std::move(loaded.scene);
}

Scene scene_from(const Arguments& arguments) {
  Scene scene = arguments.has("SCENE") ? load_scene_and_warn(arguments.path("SCENE")) : Scene{};
  for (const Parameter& flag : scene_flags()) {
    std::string key = flag.names.substr(2);
    std::ranges::replace(key, '-', '_');
    if (const auto text = arguments.text(flag.names)) set_scene_value(scene, key, *text);
  }
  if (arguments.has("--flip") && arguments.has("--no-flip")) {
    throw InputError("--flip and --no-flip exclude each other");
  }
  scene.flip = (scene.flip || arguments.has("--flip")) && !arguments.has("--no-flip");
  validate(scene);
  return scene;
}

RenderOptions options_from(const Arguments& arguments) {
  RenderOptions options;
  options.backend = parse_backend(arguments.text("--backend").value_or("auto"));
  options.device = static_cast<unsigned>(
      parse_whole(arguments.text("--device").value_or("0"), "device", "0", "1023"));
  options.threads = static_cast<unsigned>(
      parse_whole(arguments.text("--threads").value_or("0"), "threads", "0", "4096"));
  options.simd = lowercase(arguments.text("--simd").value_or(""));
  return options;
}

std::optional<cluster::Member> member_from(const Arguments& arguments) {
  if (arguments.has("--no-mpi") || !cluster::launched_with_others()) return std::nullopt;
  return cluster::join_job();
}

Renderer& lasting_renderer(RenderOptions options) {
  // main() ends the process without running the destructors of statics.
  static std::optional<Renderer> renderer;
  return renderer.emplace(std::move(options));
}

}  // namespace samebrot::cli
