// Compares the pictures of two folders, paired by name.
#pragma once

#include <filesystem>
#include <vector>

#include "image/compare.hpp"

namespace samebrot {

struct FolderComparison {
  struct Pair {
    std::filesystem::path name;
    ImageComparison result;
  };
  /// Names are relative to the folders, and sorted.
  std::vector<Pair> pairs;
  std::vector<std::filesystem::path> only_in_a, only_in_b;
  /// The files, in either folder, that are not named as pictures.
  std::vector<std::filesystem::path> not_compared;

  /// Speaks of the pictures alone.
  [[nodiscard]] bool same() const;
};

/// Takes in subfolders, and follows links. Throws InputError if something that may hold a picture
/// cannot be read, or if there is no picture, since that would prove nothing.
FolderComparison compare_folders(const std::filesystem::path& a, const std::filesystem::path& b,
                                 const Progress& progress = {});

}  // namespace samebrot
