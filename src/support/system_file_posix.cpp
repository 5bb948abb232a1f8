// system_file.hpp for POSIX systems. The lock is flock(), which ends with its process.
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <optional>
#include <utility>

#include "support/system_file.hpp"

namespace samebrot {
namespace {

namespace fs = std::filesystem;

using Identity = std::optional<std::pair<dev_t, ino_t>>;

Identity identity_of(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return std::pair(status.st_dev, status.st_ino);
}

Identity identity_of(int descriptor) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0) return std::nullopt;
  return std::pair(status.st_dev, status.st_ino);
}

bool is_same_stream(const Identity& a, const Identity& b) {
  return a && a == b && a != identity_of("/dev/null");
}

}  // namespace

File create_locked(const fs::path& path) {
  File file(std::fopen(path.c_str(), "wbxe"));
  if (!file) return file;
  const int descriptor = fileno(file.get());
  // Until it is locked, the new file looks abandoned, and another process may remove it.
  const bool contested = flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  if (contested || access(path.c_str(), F_OK) != 0) {
    file.reset();
    errno = EEXIST;
  }
  return file;
}

void remove_unless_locked(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return;
  // NFS gives no exclusive lock to a reader.
  if (flock(descriptor, LOCK_SH | LOCK_NB) == 0) unlink(path.c_str());
  close(descriptor);
}

File open_for_writing(const fs::path& path) { return File(std::fopen(path.c_str(), "wbe")); }

File duplicate(std::FILE* file) {
  const int descriptor = fcntl(fileno(file), F_DUPFD_CLOEXEC, 0);
  return File(descriptor < 0 ? nullptr : fdopen(descriptor, "wb"));
}

bool is_device_name(const fs::path& /*path*/) { return false; }

bool user_may_write(const fs::path& path) { return access(path.c_str(), W_OK) == 0; }

bool is_same_stream(const fs::path& a, const fs::path& b) {
  return is_same_stream(identity_of(a), identity_of(b));
}

bool is_standard_output(const fs::path& path) {
  return is_same_stream(identity_of(path), identity_of(STDOUT_FILENO));
}

}  // namespace samebrot
