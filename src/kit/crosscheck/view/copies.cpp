#include "view/copies.hpp"

#include <fcntl.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>
#include <tuple>
#include <vector>

#include "view/descriptor.hpp"

namespace samebrot::view {

namespace fs = std::filesystem;

void check(long result, const std::string& what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
}

bool look_alike(const Status& a, const Status& b) {
  return a.st_size == b.st_size && a.st_mode == b.st_mode && a.st_mtim.tv_sec == b.st_mtim.tv_sec &&
         a.st_mtim.tv_nsec == b.st_mtim.tv_nsec;
}

void copy_status(const std::string& original, const Status& status, const std::string& copy) {
  const bool has_owner = lchown(copy.c_str(), status.st_uid, status.st_gid) == 0;
  mode_t mode = status.st_mode & ALLPERMS;
  if (!has_owner) {
    mode &= ~mode_t{S_IRWXU | S_ISUID | S_ISGID};
    for (const auto& [use, bit] : {std::pair{R_OK, S_IRUSR}, {W_OK, S_IWUSR}, {X_OK, S_IXUSR}}) {
      if (access(original.c_str(), use) == 0) mode |= static_cast<mode_t>(bit);
    }
  }
  if (!S_ISLNK(status.st_mode)) check(chmod(copy.c_str(), mode), copy);
  const std::array times{status.st_atim, status.st_mtim};
  check(utimensat(AT_FDCWD, copy.c_str(), times.data(), AT_SYMLINK_NOFOLLOW), copy);
}

void copy_contents(const std::string& original, const std::string& copy) {
  const std::string what = "cannot copy " + original + " into TMPDIR";
  const Descriptor from(open(original.c_str(), O_RDONLY | O_CLOEXEC), what);
  const Descriptor to(open(copy.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600), what);
  if (ioctl(to.number(), FICLONE, from.number()) == 0) return;
  const off_t size = lseek(from.number(), 0, SEEK_END);
  check(ftruncate(to.number(), size), what);
  std::vector<char> piece(static_cast<std::size_t>(std::min<off_t>(size, 1 << 20)));
  for (off_t at = 0; at < size;) {
    // This only saves time: not every file system knows where its holes are.
    const off_t data = lseek(from.number(), at, SEEK_DATA);
    if (data < 0 && errno == ENXIO) return;
    at = std::max(at, data);
    ssize_t count = pread(from.number(), piece.data(), piece.size(), at);
    check(count, what);
    if (count == 0) return;
    if (std::any_of(piece.begin(), piece.begin() + count, [](char byte) { return byte != 0; }))
      count = pwrite(to.number(), piece.data(), static_cast<std::size_t>(count), at);
    check(count, what);
    at += count;
  }
}

void remove_scratch(const fs::path& folder) noexcept {
  std::error_code error;
  fs::remove_all(folder, error);
  if (!error) return;
  chmod(folder.c_str(), S_IRWXU);
  for (fs::recursive_directory_iterator entry(folder, error), end; entry != end;
       entry.increment(error)) {
    if (fs::is_directory(entry->symlink_status(error))) chmod(entry->path().c_str(), S_IRWXU);
  }
  fs::remove_all(folder, error);
}

void SpareCopies::copy(const std::string& original, const Status& status, const std::string& copy) {
  const auto identity = [](const Status& of) {
    return std::tuple(of.st_ino, of.st_ctim.tv_sec, of.st_ctim.tv_nsec);
  };
  if (const auto spare = spares_.extract(original)) {
    const auto& [before, file] = spare.mapped();
    if (look_alike(before, status) && identity(before) == identity(status))
      return fs::rename(file, copy);
    fs::remove(file);
  }
  copy_contents(original, copy);
}

void SpareCopies::take_back(const std::string& original, const Status& status,
                            const std::string& copy) {
  const std::string file = folder_ / ("spare-" + std::to_string(++taken_));
  if (rename(copy.c_str(), file.c_str()) == 0) spares_[original] = {status, file};
}

}  // namespace samebrot::view
