#include "crosscheck/journal.hpp"

#include <algorithm>
#include <string>

#include "samebrot/error.hpp"
#include "support/text.hpp"
#include "trace/files.hpp"
#include "trace/format.hpp"

namespace samebrot::crosscheck {
namespace {

namespace fs = std::filesystem;
using trace::file::Change;

// In place, so that its owner and links stay. One that the program could not change is not touched.
void put_back(const fs::path& original, const fs::path& path) {
  if (fs::exists(path) && fs::last_write_time(path) == fs::last_write_time(original) &&
      trace::MappedFile(path).text() == trace::MappedFile(original).text()) {
    return;
  }
  fs::create_directories(path.parent_path());
  fs::copy_file(original, path, fs::copy_options::overwrite_existing);
  std::error_code not_ours;
  fs::last_write_time(path, fs::last_write_time(original), not_ours);
}

}  // namespace

std::vector<WrittenFile> undo_changes(const fs::path& run_folder) {
  const fs::path saved = run_folder / trace::file::saved;
  const trace::MappedFile journal(run_folder / trace::file::journal);
  const std::vector<std::string_view> records = journal.records();
  std::vector<WrittenFile> written;
  std::string problem;
  for (std::size_t index = records.size(); index-- > 0;) {
    std::string_view rest = records[index].substr(1);
    const auto change = static_cast<Change>(records[index].front());
    const fs::path keep = saved / take_until(rest, ' '), path = rest;
    std::error_code error;
    if (fs::is_regular_file(path, error)) {
      const fs::path kept = run_folder / ("file-" + std::to_string(index));
      if (change != Change::replaced) fs::rename(path, kept, error);
      if (change == Change::replaced || error) fs::copy_file(path, kept, error);
      if (error) problem = path.string() + ": " + error.message();
      written.push_back({path, kept});
    }
    try {
      if (change == Change::replaced) {
        put_back(keep / path.filename(), path);
      } else {
        // A folder that is not empty has files of someone else's, and stays.
        fs::remove(path, error);
      }
    } catch (const std::system_error& failure) {
      problem = failure.what();
    }
  }
  if (!problem.empty()) {
    throw MachineError("cannot undo the program's changes to files (" + problem +
                       "); the originals are in " + saved.string());
  }
  fs::remove_all(saved);
  std::ranges::reverse(written);
  return written;
}

}  // namespace samebrot::crosscheck
