// PartialFile, and the list of those that this process has.
#include "support/partial_file.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "support/text.hpp"

namespace samebrot {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view prefix = "samebrot-";
constexpr std::string_view suffix = ".partial";

/// A file is made, renamed and removed under the mutex, so the list always matches the disk.
struct Unfinished {
  std::mutex mutex;
  std::set<const PartialFile*> files;
};

Unfinished& unfinished() {
  static Unfinished list;
  return list;
}

}  // namespace

fs::path PartialFile::name(std::uint64_t number) {
  return fmt::format("{}{:016x}{}", prefix, number, suffix);
}

PartialFile::PartialFile(fs::path path, File lock)
    : path_(std::move(path)), lock_(std::move(lock)) {
  unfinished().files.insert(this);
}

std::unique_ptr<PartialFile> PartialFile::create(const fs::path& path, std::error_code& error) {
  const std::scoped_lock guard(unfinished().mutex);
  File lock = create_locked(path);
  error.assign(lock ? 0 : errno, std::generic_category());
  if (!lock) return nullptr;
  return std::unique_ptr<PartialFile>(new PartialFile(path, std::move(lock)));
}

void PartialFile::remove_if_abandoned(const fs::path& path) {
  const std::string name = path_to_utf8(path.filename());
  if (name.starts_with(prefix) && name.ends_with(suffix)) remove_unless_locked(path);
}

void PartialFile::remove_all_before_exit() {
  unfinished().mutex.lock();
  std::error_code ignored;
  for (const PartialFile* file : unfinished().files) fs::remove(file->path_, ignored);
}

PartialFile::~PartialFile() {
  const std::scoped_lock guard(unfinished().mutex);
  std::error_code ignored;
  if (unfinished().files.erase(this) != 0) fs::remove(path_, ignored);
}

std::error_code PartialFile::rename(const fs::path& target) {
  const std::scoped_lock guard(unfinished().mutex);
  std::error_code error;
  fs::rename(path_, target, error);
  if (!error) unfinished().files.erase(this);
  return error;
}

}  // namespace samebrot
