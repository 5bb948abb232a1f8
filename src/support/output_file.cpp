// OutputFile: temporary names, renaming, and whose fault a failed write is.
#include "support/output_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <random>
#include <string>
#include <utility>

#include "samebrot/error.hpp"
#include "support/text.hpp"

namespace samebrot {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view temporary_prefix = "samebrot-";
constexpr std::string_view temporary_suffix = ".partial";

std::error_code last_error() { return {errno != 0 ? errno : EIO, std::generic_category()}; }

/// Of a fixed length, since the final name may already be as long as a name can be.
std::string temporary_name() {
  std::random_device random;
  return fmt::format("{}{:08x}{:08x}{}", temporary_prefix, random(), random(), temporary_suffix);
}

/// Unlike canonical(), follows a link to a file that does not exist yet.
fs::path follow_links(fs::path path) {
  std::error_code error;
  while (fs::is_symlink(path, error)) path = path.parent_path() / fs::read_symlink(path);
  return path;
}

}  // namespace

void throw_write_error(const fs::path& path, std::error_code cause) {
  using enum std::errc;
  constexpr std::array wrong_paths{no_such_file_or_directory,
                                   not_a_directory,
                                   is_a_directory,
                                   file_exists,
                                   permission_denied,
                                   operation_not_permitted,
                                   read_only_file_system,
                                   filename_too_long,
                                   too_many_symbolic_link_levels,
                                   invalid_argument};
  const std::string message =
      fmt::format("cannot write {}: {}", path_to_utf8(path), cause.message());
  if (std::ranges::any_of(wrong_paths, [&](std::errc wrong) { return cause == wrong; })) {
    throw InputError(message);
  }
  throw MachineError(message);
}

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  if (path_.empty()) throw InputError("the name of an output file is empty");
  std::error_code error;
  const fs::file_status old = fs::status(path_, error);
  if (!fs::status_known(old)) throw_write_error(path_, error);
  if (fs::is_directory(old)) throw_write_error(path_, make_error_code(std::errc::is_a_directory));
  if (!fs::is_other(old)) {
    target_ = follow_links(path_);
    temporary_ = target_.parent_path() / temporary_name();
  }
  errno = 0;
  stream_.open(temporary_.empty() ? path_ : temporary_, std::ios::binary);
  if (!stream_) throw_write_error(path_, last_error());
  // A file system without permissions may refuse this, and nothing is then lost.
  if (fs::is_regular_file(old)) fs::permissions(temporary_, old.permissions(), error);
}

OutputFile::~OutputFile() {
  stream_.close();
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

void OutputFile::write(ByteSpan bytes) {
  errno = 0;
  stream_.write(reinterpret_cast<const char*>(bytes.data()),
                static_cast<std::streamsize>(bytes.size()));
  if (!stream_) throw_write_error(path_, last_error());
}

ByteSink OutputFile::sink() {
  return [this](ByteSpan bytes) { write(bytes); };
}

void OutputFile::close() {
  errno = 0;
  if (stream_.is_open()) stream_.close();
  if (!stream_) throw_write_error(path_, last_error());
}

void OutputFile::commit() {
  close();
  if (temporary_.empty()) return;
  std::error_code error;
  fs::rename(temporary_, target_, error);
  if (error) throw_write_error(path_, error);
  temporary_.clear();
}

bool OutputFile::collides_with(const OutputFile& other) const {
  // Our temporary file is seen from the other's folder only if the two folders are one.
  std::error_code ignored;
  return !temporary_.empty() && target_.filename() == other.target_.filename() &&
         fs::exists(other.target_.parent_path() / temporary_.filename(), ignored);
}

bool OutputFile::is_temporary(const fs::path& path) {
  const std::string name = path_to_utf8(path.filename());
  return name.starts_with(temporary_prefix) && name.ends_with(temporary_suffix);
}

}  // namespace samebrot
