// The flags that `render` and `zoom` share: those that change the scene, and those that say how to
// render it.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "cli/command.hpp"
#include "cluster/network.hpp"
#include "samebrot/render.hpp"

namespace samebrot::cli {

std::vector<Parameter> with_render_flags(std::vector<Parameter> own);

/// Prints the file's warnings.
Scene load_scene_and_warn(const std::filesystem::path& file);

/// The scene of the SCENE parameter, or the default one, with the flags applied.
Scene scene_from(const Arguments& arguments);

RenderOptions options_from(const Arguments& arguments);

/// Joins the MPI job that this process was launched in, if there is one and the flags allow it.
std::optional<cluster::Member> member_from(const Arguments& arguments);

/// A renderer that is never destroyed: the system frees it faster when the process ends.
Renderer& lasting_renderer(RenderOptions options);

}  // namespace samebrot::cli
