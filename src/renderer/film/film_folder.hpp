// A film on disk: frame-000000.png and onwards. Each frame holds its own scene, so the folder needs
// no index that could disagree with them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "film/film.hpp"
#include "support/folder_lock.hpp"

namespace samebrot {

class FilmFolder {
 public:
  /// Makes the folder if need be, locks it, and removes the temporary files of a killed run. Throws
  /// InputError, having changed nothing, if it is in use or holds a frame that is not this film's.
  FilmFolder(std::filesystem::path folder, const Film& film);

  [[nodiscard]] std::filesystem::path frame_path(std::uint32_t index) const;

  /// The frames that were absent or damaged, in order.
  [[nodiscard]] const std::vector<std::uint32_t>& missing() const { return missing_; }

 private:
  std::filesystem::path folder_;
  FolderLock lock_;
  std::vector<std::uint32_t> missing_;
};

}  // namespace samebrot
