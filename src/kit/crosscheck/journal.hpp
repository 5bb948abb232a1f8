// Takes away the files that a run wrote, and puts back those that were there before it.
#pragma once

#include <filesystem>
#include <vector>

namespace samebrot::crosscheck {

struct WrittenFile {
  /// Where the program wrote it, and where it is now.
  std::filesystem::path path, kept;
};

/// In the order in which they were first opened. Throws MachineError, naming where the originals
/// are, if one cannot be put back.
std::vector<WrittenFile> undo_changes(const std::filesystem::path& run_folder);

}  // namespace samebrot::crosscheck
