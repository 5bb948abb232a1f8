// Loading a scene, for a caller that has the file open, or must not write over what it reads.
#pragma once

#include <filesystem>
#include <vector>

#include "samebrot/scene.hpp"

namespace samebrot {

class InputFile;
struct EntryPath;
struct PngNotes;

/// As the public load_scene. Adds `file`, and the palette file that it names, to `files_read`.
LoadedScene load_scene(const std::filesystem::path& file,
                       std::vector<std::filesystem::path>& files_read);

/// The same from `input`, which is the path's file open at its start. A pipe cannot be opened
/// twice.
LoadedScene load_scene(InputFile input, const EntryPath& path,
                       std::vector<std::filesystem::path>& files_read);

/// The same for a PNG that has been read already.
LoadedScene load_scene(const PngNotes& notes, const std::filesystem::path& file,
                       std::vector<std::filesystem::path>& files_read);

}  // namespace samebrot
