// Loading a scene, for a caller that must not write over what it reads.
#pragma once

#include <filesystem>
#include <vector>

#include "samebrot/scene.hpp"

namespace samebrot {

/// As the public load_scene. Adds `file`, and the palette file that it names, to `files_read`.
LoadedScene load_scene(const std::filesystem::path& file,
                       std::vector<std::filesystem::path>& files_read);

}  // namespace samebrot
