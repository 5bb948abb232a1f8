// From flags to a Scene and RenderOptions.
#include "cli/render_flags.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <string>
#include <utility>

#include "cli/console.hpp"
#include "cli/progress.hpp"
#include "find/steer.hpp"
#include "image/png_reader.hpp"
#include "scene/decimal.hpp"
#include "scene/load.hpp"
#include "scene/palette.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace samebrot::cli {
namespace {

struct SceneFlag {
  std::string name;
  std::string value_name;
  std::string help;
};

/// Each sets the scene's key of the same name.
std::vector<SceneFlag> scene_flags() {
  return {
      {"--center", "RE,IM", "The centre of the view, to any number of digits"},
      {"--zoom", "Z", "The view is 4/Z high"},
      {"--size", "WxH", "In pixels"},
      {"--iterations", "N", "The iteration limit, or auto"},
      {"--samples", "N", "Average N x N samples for each pixel"},
      {"--rotate", "DEGREES", "Turn the picture clockwise"},
      {"--escape-radius", "R", "An orbit escapes beyond this"},
      {"--method", "WORD", "auto, direct or perturbation"},
      {"--precision", "WORD", "double or single"},
      {"--orbit-bits", "N", "The reference orbit's precision, or auto"},
      {"--palette", "NAME|FILE",
       fmt::format("{}; #rrggbb,#rrggbb,...; or a .map, .kfp, location or PNG that has one",
                   fmt::join(palette_names(), ", "))},
      {"--color-scale", "WORD", "sqrt or linear"},
      {"--color-density", "X", "Palette cycles for each unit of the scale, auto, or fit"},
      {"--color-offset", "X", "Where the palette starts, in cycles"},
      {"--interior-color", "#RRGGBB", "The colour of the set itself"},
      {"--shading", "WORD", "none or distance"},
  };
}

void add(CLI::App& parser, const std::string& name, const std::string& value_name,
         const std::string& help, const std::function<void(const std::string&)>& store) {
  parser.add_option_function<std::string>(name, store, help)->type_name(value_name);
}

Backend parse_backend(const std::string& text) {
  const std::string word = lowercase(text);
  if (word == "auto") return Backend::automatic;
  if (word == "cuda") return Backend::cuda;
  if (word == "cpu") return Backend::cpu;
  throw InputError(fmt::format("backend: {} is not one of auto, cuda, cpu", excerpt(text)));
}

bool sets(const RenderFlags& flags, std::string_view key) {
  return std::ranges::any_of(flags.scene_values,
                             [&](const auto& value) { return value.first == key; });
}

/// An editor may keep the scene's text in a picture that it crops or resizes.
void check_unedited(const std::filesystem::path& file, const Scene& scene) {
  if (!is_png(file)) return;
  const auto size = read_png_notes(InputFile(file)).size;
  if (size.width == scene.width && size.height == scene.height) return;
  throw InputError(fmt::format(
      "--at: {} is {}x{}, but was rendered at {}x{}; render it again, and pick the pixel there",
      path_to_utf8(file), size.width, size.height, scene.width, scene.height));
}

/// `scene` has the other flags' values already, and `loaded` has not.
void steer(Scene& scene, const Scene& loaded, const RenderFlags& flags) {
  if (!flags.at && !flags.zoom_by) return;
  const Scene picture = flags.scene_file ? loaded : scene;
  // A film's frame has only the bits that its film needed.
  if (!sets(flags, "orbit_bits")) scene.orbit_bits.reset();
  if (flags.zoom_by) zoom_by(scene, *flags.zoom_by);
  if (!flags.at) return;
  if (flags.scene_file) {
    if (sets(flags, "center")) throw InputError("--at and --center exclude each other");
    check_unedited(*flags.scene_file, picture);
  }
  center_on_pixel(scene, picture, *flags.at);
}

FitRequest watched(FitRequest request, ProgressBar& bar) {
  if (request.iterations || request.colors) request.cancel = &catch_interrupts();
  request.progress = bar.stages();
  request.warn = [&bar](const std::string& line) {
    bar.clear();
    print_notice("warning: " + line);
  };
  return request;
}

}  // namespace

void add_scene_flags(CLI::App& parser, RenderFlags& flags) {
  for (const SceneFlag& flag : scene_flags()) {
    std::string key = flag.name.substr(2);
    std::ranges::replace(key, '-', '_');
    add(parser, flag.name, flag.value_name, flag.help,
        [&flags, key](const std::string& text) { flags.scene_values.emplace_back(key, text); });
  }
  add(parser, "--at", "X,Y", "Centre on this pixel of SCENE's picture, from 0,0 at the top left",
      [&flags](const std::string& text) { flags.at = text; });
  add(parser, "--zoom-by", "F", "Multiply the zoom; below 1 zooms out",
      [&flags](const std::string& text) { flags.zoom_by = text; });
  parser.add_flag("--flip", flags.flip, "Point the imaginary axis down");
  parser.add_flag("--no-flip", flags.no_flip, "Point it up, whatever the scene file says");
}

void add_render_flags(CLI::App& parser, RenderFlags& flags) {
  add_scene_flags(parser, flags);
  RenderOptions& options = flags.options;
  options.stalled = warn_of_stall;
  add(parser, "--backend", "WORD", "auto, cuda or cpu; no flag from here on changes a pixel",
      [&options](const std::string& text) { options.backend = parse_backend(text); });
  add(parser, "--device", "N", "Which GPU, from 0", [&options](const std::string& text) {
    options.device = static_cast<unsigned>(parse_whole(text, "device", "0", "1023"));
  });
  add(parser, "--threads", "N", "CPU threads for rendering and compression (default: all cores)",
      [&options](const std::string& text) {
        options.threads = static_cast<unsigned>(parse_whole(text, "threads", "0", "4096"));
      });
  add(parser, "--simd", "WORD", "avx512, avx2, neon or scalar (default: the widest)",
      [&options](const std::string& text) { options.simd = lowercase(text); });
  parser.add_flag("--no-mpi", flags.no_mpi, "Work alone, even when started by an MPI launcher");
  parser.add_flag("--json", flags.json, "Report as JSON");
}

ChosenScene scene_from(const RenderFlags& flags) {
  ChosenScene chosen;
  auto& [scene, files_read, fit] = chosen;
  if (flags.scene_file) {
    LoadedScene file = load_scene(*flags.scene_file, files_read);
    for (const std::string& warning : file.warnings) print_notice("warning: " + warning);
    scene = std::move(file.scene);
  }
  const Scene loaded = scene;
  for (const auto& [key, text] : flags.scene_values) {
    if (key == "palette") {
      scene.palette = load_palette(trim(text), {}, files_read);
    } else if (key == "iterations" && lowercase(trim(text)) == "auto") {
      fit.iterations = true;
    } else if (key == "color_density" && lowercase(trim(text)) == "fit") {
      fit.colors = true;
      // The file's two belong together.
      scene.color_density.reset();
      if (!sets(flags, "color_offset")) scene.color_offset = 0;
    } else {
      set_scene_value(scene, key, text);
    }
  }
  if (flags.flip && flags.no_flip) throw InputError("--flip and --no-flip exclude each other");
  scene.flip = (scene.flip || flags.flip) && !flags.no_flip;
  steer(scene, loaded, flags);
  fit.threads = flags.options.threads;
  validate(scene);
  return chosen;
}

void fit_showing_progress(Scene& scene, FitRequest request) {
  ProgressBar bar;
  fit_picture(scene, watched(std::move(request), bar));
}

void fit_showing_progress(Film& film, FitRequest request) {
  ProgressBar bar;
  fit_film(film, watched(std::move(request), bar));
}

Renderer& lasting_renderer(RenderOptions options) {
  // main() ends the process without running the destructors of statics.
  static std::optional<Renderer> renderer;
  return renderer.emplace(std::move(options));
}

}  // namespace samebrot::cli
