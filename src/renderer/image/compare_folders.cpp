// compare_folders(): walks the two trees in step.
#include "image/compare_folders.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <deque>
#include <iterator>
#include <map>
#include <set>
#include <system_error>
#include <utility>

#include "image/picture_file.hpp"
#include "samebrot/error.hpp"
#include "support/text.hpp"

namespace samebrot {
namespace {

namespace fs = std::filesystem;

/// A path for each side; empty where that side has none.
using PathPair = std::array<fs::path, 2>;

struct Subfolder {
  PathPair paths;
  bool linked = false;
};
using Subfolders = std::map<fs::path, Subfolder>;

struct Listing {
  std::array<std::set<fs::path>, 2> pictures;
  std::set<fs::path> other_files;
};

void list_folder(const fs::path& folder, const fs::path& folder_name, std::size_t side,
                 Listing& listing, Subfolders& subfolders) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const fs::path name = folder_name / entry.path().filename();
    std::error_code error;
    const fs::file_status status = fs::status(entry.path(), error);
    const bool picture = has_picture_name(name);
    if (fs::is_directory(status)) {
      subfolders[name].paths[side] = entry.path();
      subfolders[name].linked |= entry.is_symlink();
    } else if (error && (picture || !name.has_extension())) {
      // A broken link whose name has no extension may have stood for a folder of pictures.
      throw InputError(
          fmt::format("cannot follow {}: {}", path_to_utf8(entry.path()), error.message()));
    } else if (!picture) {
      listing.other_files.insert(name);
    } else if (fs::is_regular_file(status)) {
      listing.pictures[side].insert(name);
    } else {
      // Nothing may ever write to it.
      throw InputError(path_to_utf8(entry.path()) + " is a pipe or a device: compare it by itself");
    }
  }
}

/// Each pair of real folders is listed once, which ends every loop of links and leaves nothing out:
/// a link that leads somewhere else on one side makes a new pair.
Listing list_trees(const PathPair& roots, const Progress& progress) {
  Listing listing;
  std::set<PathPair> listed;
  std::deque<std::pair<fs::path, PathPair>> waiting{{fs::path(), roots}};
  while (!waiting.empty()) {
    const auto [name, folders] = waiting.front();
    waiting.pop_front();
    if (progress) progress(0);
    PathPair real;
    Subfolders subfolders;
    std::size_t side = 0;
    try {
      for (side = 0; side < 2; ++side) {
        if (!folders[side].empty()) real[side] = fs::canonical(folders[side]);
      }
      if (!listed.insert(real).second) continue;
      for (side = 0; side < 2; ++side) {
        if (!folders[side].empty()) list_folder(folders[side], name, side, listing, subfolders);
      }
    } catch (const fs::filesystem_error& error) {
      throw InputError(fmt::format("cannot read the folder {}: {}", path_to_utf8(folders[side]),
                                   error.code().message()));
    }
    // Links go last, so that a folder is reported under its own name.
    for (const auto& [subfolder_name, subfolder] : subfolders) {
      waiting.emplace(subfolder.linked ? waiting.end() : waiting.begin(), subfolder_name,
                      subfolder.paths);
    }
  }
  return listing;
}

}  // namespace

bool FolderComparison::same() const {
  return only_in_a.empty() && only_in_b.empty() &&
         std::all_of(pairs.begin(), pairs.end(),
                     [](const Pair& pair) { return pair.result.same(); });
}

FolderComparison compare_folders(const fs::path& a, const fs::path& b, const Progress& progress) {
  const Listing listing = list_trees({a, b}, progress);
  const std::set<fs::path>& names_a = listing.pictures[0];
  const std::set<fs::path>& names_b = listing.pictures[1];
  if (names_a.empty() && names_b.empty()) {
    throw InputError(fmt::format("neither {} nor {} holds a .png, .ppm or .pgm file",
                                 path_to_utf8(a), path_to_utf8(b)));
  }
  FolderComparison result;
  result.not_compared.assign(listing.other_files.begin(), listing.other_files.end());
  const Progress pair_progress = [&](double fraction) {
    const auto done = static_cast<double>(result.pairs.size() + result.only_in_a.size());
    if (progress) progress((done + fraction) / static_cast<double>(names_a.size()));
  };
  for (const fs::path& name : names_a) {
    if (names_b.contains(name)) {
      result.pairs.push_back({name, compare_images(a / name, b / name, {}, pair_progress)});
    } else {
      result.only_in_a.push_back(name);
    }
  }
  std::set_difference(names_b.begin(), names_b.end(), names_a.begin(), names_a.end(),
                      std::back_inserter(result.only_in_b));
  return result;
}

}  // namespace samebrot
