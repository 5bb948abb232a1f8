// The flags that `render`, `zoom` and `find` share: those that change the scene, and those that say
// how to render it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cli/command.hpp"
#include "find/fit.hpp"
#include "samebrot/render.hpp"

namespace samebrot::cli {

struct RenderFlags {
  std::optional<std::filesystem::path> scene_file;
  /// Keys of the scene, each with the text that replaces its value.
  std::vector<std::pair<std::string, std::string>> scene_values;
  std::optional<std::string> at, zoom_by;
  bool flip = false;
  bool no_flip = false;
  RenderOptions options;
  bool no_mpi = false;
  bool json = false;
};

/// Those that change the scene. Each command describes `scene_file` in its own words.
void add_scene_flags(CLI::App& parser, RenderFlags& flags);
/// Those, and the rest.
void add_render_flags(CLI::App& parser, RenderFlags& flags);

struct ChosenScene {
  Scene scene;
  /// The scene file and palette files that it came from.
  std::vector<std::filesystem::path> files_read;
  /// What the flags leave to be fitted.
  FitRequest fit;
};

/// The scene of the file, or the default one, with the flags applied. Prints its warnings.
ChosenScene scene_from(const RenderFlags& flags);

/// Fit what `request` asks for, with a progress bar.
void fit_showing_progress(Scene& scene, FitRequest request);
void fit_showing_progress(Film& film, FitRequest request);

/// A renderer that is never destroyed: the system frees it faster when the process ends.
Renderer& lasting_renderer(RenderOptions options);

}  // namespace samebrot::cli
