// OutputFile: temporary names, renaming, and whose fault a failed write is.
#include "support/output_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <random>
#include <string>
#include <utility>

#include "samebrot/error.hpp"
#include "support/text.hpp"

namespace samebrot {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno != 0 ? errno : EIO, std::generic_category()}; }

std::unique_ptr<PartialFile> create_partial(const fs::path& folder, std::error_code& error) {
  std::random_device random;
  std::uniform_int_distribution<std::uint64_t> number;
  while (true) {
    auto file = PartialFile::create(folder / PartialFile::name(number(random)), error);
    if (error != std::errc::file_exists) return file;
  }
}

/// Renaming over a file needs no right to write it, and root has that right whatever the bits say.
bool is_read_only(const fs::path& path, fs::perms permissions) {
  using enum fs::perms;
  return (permissions & (owner_write | group_write | others_write)) == none ||
         !user_may_write(path);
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
  const fs::file_status old =
      is_device_name(path_) ? fs::file_status(fs::file_type::character) : fs::status(path_, error);
  if (!fs::status_known(old)) throw_write_error(path_, error);
  if (fs::is_directory(old)) throw_write_error(path_, make_error_code(std::errc::is_a_directory));
  target_ = follow_links(path_);
  // /dev/fd/N may lead to a file that has no name.
  const bool in_place = fs::is_other(old) || (fs::exists(old) && !fs::exists(target_, error));
  if ((in_place || target_ != path_) && is_standard_output(path_)) {
    stream_ = duplicate(stdout);
  } else if (in_place) {
    stream_ = open_for_writing(path_);
  } else {
    if (fs::exists(old) && is_read_only(path_, old.permissions())) {
      throw InputError(fmt::format("cannot write {}: it is read-only", path_to_utf8(path_)));
    }
    partial_ = create_partial(target_.parent_path(), error);
    if (error) throw_write_error(path_, error);
    // A file system without permissions may refuse this, and nothing is then lost.
    if (fs::exists(old)) fs::permissions(partial_->path(), old.permissions(), error);
    stream_ = partial_->open();
  }
  if (!stream_) throw_write_error(path_, last_error());
}

void OutputFile::write(ByteSpan bytes) {
  errno = 0;
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), stream_.get()) != bytes.size()) {
    throw_write_error(path_, last_error());
  }
}

ByteSink OutputFile::sink() {
  return [this](ByteSpan bytes) { write(bytes); };
}

void OutputFile::close() {
  errno = 0;
  if (stream_ && std::fclose(stream_.release()) != 0) throw_write_error(path_, last_error());
}

void OutputFile::commit() {
  close();
  if (!partial_) return;
  if (const std::error_code error = partial_->rename(target_)) throw_write_error(path_, error);
  partial_.reset();
}

bool OutputFile::collides_with(const OutputFile& other) const {
  if (!partial_ || !other.partial_) return is_same_stream(path_, other.path_);
  // Our partial file is seen from the other's folder only if the two folders are one.
  std::error_code ignored;
  return target_.filename() == other.target_.filename() &&
         fs::exists(other.target_.parent_path() / partial_->path().filename(), ignored);
}

}  // namespace samebrot
