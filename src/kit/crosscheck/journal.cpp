#include "crosscheck/journal.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <functional>
#include <ranges>
#include <string>

#include "samebrot/error.hpp"
#include "support/text.hpp"
#include "trace/files.hpp"
#include "trace/format.hpp"

namespace samebrot::crosscheck {
namespace {

namespace fs = std::filesystem;

struct Change {
  /// Where the copy of the original is, and where the program's file goes, if there are such.
  fs::path path, original, kept;
  std::string inode;
};

std::vector<Change> read_journal(const fs::path& run_folder) {
  const trace::MappedFile journal(run_folder / trace::file::journal);
  std::vector<Change> changes;
  for (std::string_view record : journal.records()) {
    const fs::path keep = run_folder / trace::file::saved / take_until(record, ' ');
    const std::string inode(take_until(record, ' '));
    const fs::path path = record;
    changes.push_back({path, keep / path.filename(),
                       run_folder / ("file-" + std::to_string(changes.size())), inode});
  }
  return changes;
}

// Leaves nothing at the path, or else the very file, link or folder that was there.
void take_away(const Change& change) {
  const fs::path& path = change.path;
  struct stat now{};
  // Through a new link above it, the path leads to some other file.
  if (lstat(path.c_str(), &now) != 0 || fs::canonical(path.parent_path()) != path.parent_path())
    return;
  const fs::file_status before = fs::symlink_status(change.original);
  std::error_code error;
  if (S_ISREG(now.st_mode)) {
    const bool stays = fs::is_regular_file(before) && std::to_string(now.st_ino) == change.inode;
    if (!stays && now.st_nlink == 1) fs::rename(path, change.kept, error);
    if (!fs::exists(change.kept)) fs::copy_file(path, change.kept);
    if (!stays) fs::remove(path);
  } else if (S_ISLNK(now.st_mode)) {
    if (fs::read_symlink(path) != fs::read_symlink(change.original, error)) fs::remove(path);
  } else if (!S_ISDIR(now.st_mode) || !fs::is_directory(before)) {
    // A folder that is not empty has files of someone else's, and stays.
    fs::remove(path, error);
  }
}

// In place, so that its owner and links stay. One that the program could not change is not touched.
void put_file_back(const fs::path& original, const fs::path& path) {
  if (fs::exists(path) && fs::last_write_time(path) == fs::last_write_time(original) &&
      trace::MappedFile(path).text() == trace::MappedFile(original).text()) {
    return;
  }
  fs::copy_file(original, path, fs::copy_options::overwrite_existing);
  std::error_code not_ours;
  fs::last_write_time(path, fs::last_write_time(original), not_ours);
}

void put_back(const Change& change) {
  const fs::path& path = change.path;
  const fs::file_status before = fs::symlink_status(change.original);
  if (!fs::exists(before)) return;
  fs::create_directories(path.parent_path());
  if (fs::is_regular_file(before)) {
    put_file_back(change.original, path);
  } else if (fs::is_directory(before)) {
    fs::create_directory(path);
    if (fs::status(path).permissions() != before.permissions())
      fs::permissions(path, before.permissions());
  } else if (!fs::is_symlink(path)) {
    fs::copy_symlink(change.original, path);
  }
}

}  // namespace

std::vector<WrittenFile> undo_changes(const fs::path& run_folder) {
  const std::vector<Change> changes = read_journal(run_folder);
  std::string problem;
  const auto for_each = [&](const auto& range, void (*step)(const Change&)) {
    for (const Change& change : range) {
      try {
        step(change);
      } catch (const std::system_error& failure) {
        problem = failure.what();
      }
    }
  };
  std::vector<Change> innermost_first = changes;
  std::ranges::sort(innermost_first, std::greater(), &Change::path);
  for_each(innermost_first, take_away);
  // Of two names for one file, the first has the true original.
  for_each(std::views::reverse(changes), put_back);

  const fs::path saved = run_folder / trace::file::saved;
  if (!problem.empty()) {
    throw MachineError("cannot undo the program's changes to files (" + problem +
                       "); the originals are in " + saved.string());
  }
  fs::remove_all(saved);
  std::vector<WrittenFile> written;
  for (const Change& change : changes) {
    if (fs::exists(change.kept)) written.push_back({change.path, change.kept});
  }
  return written;
}

}  // namespace samebrot::crosscheck
