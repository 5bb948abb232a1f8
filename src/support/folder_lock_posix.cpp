// A folder's lock on POSIX systems: flock() on the folder itself.
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "support/folder_lock.hpp"

namespace samebrot {

FolderLock try_lock_folder(const std::filesystem::path& folder) {
  const std::shared_ptr<int> descriptor(new int(open(folder.c_str(), O_RDONLY | O_CLOEXEC)),
                                        [](const int* held) {
                                          if (*held >= 0) close(*held);
                                          delete held;
                                        });
  if (flock(*descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return nullptr;
  return descriptor;
}

}  // namespace samebrot
