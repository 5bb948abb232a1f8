// The flags that `render` and `zoom` share: those that change the scene, and those that say how to
// render it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cli/command.hpp"
#include "cluster/network.hpp"
#include "samebrot/render.hpp"

namespace samebrot::cli {

struct RenderFlags {
  std::optional<std::filesystem::path> scene_file;
  /// Keys of the scene, each with the text that replaces its value.
  std::vector<std::pair<std::string, std::string>> scene_values;
  bool flip = false;
  bool no_flip = false;
  RenderOptions options;
  bool no_mpi = false;
  bool json = false;
};

/// All but `scene_file`, which each command describes in its own words.
void add_render_flags(CLI::App& parser, RenderFlags& flags);

/// Prints the file's warnings.
Scene load_scene_and_warn(const std::filesystem::path& file);

/// The scene of the file, or the default one, with the flags applied.
Scene scene_from(const RenderFlags& flags);

/// Joins the MPI job that this process was launched in, if there is one and the flags allow it.
std::optional<cluster::Member> member_from(const RenderFlags& flags);

/// A renderer that is never destroyed: the system frees it faster when the process ends.
Renderer& lasting_renderer(RenderOptions options);

}  // namespace samebrot::cli
