// Fractint's .par files: any number of entries `Name { key=value ... }`, one of which is chosen by
// a path such as file.par/Name.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "scene/document.hpp"

namespace samebrot {

struct EntryPath {
  std::filesystem::path file;
  /// Empty if the path is the file's own.
  std::string entry;
};

/// Parts a path that goes on beyond a file.
EntryPath split_entry_path(const std::filesystem::path& path);
/// Throws InputError unless `entry` is empty.
void refuse_entry_name(std::string_view origin, std::string_view entry);

/// Both take normalised text.
bool is_par_file(std::string_view text);
/// What an entry is chosen for. A message that asks for a name lists those that would serve.
enum class ParUse : bool { scene, palette };
/// The entry of that name, in any letter case. A file of one entry needs no name.
Document parse_par_entry(std::string_view text, std::string_view origin, std::string_view name,
                         ParUse use);

bool is_mandel_entry(const Document& entry);

}  // namespace samebrot
