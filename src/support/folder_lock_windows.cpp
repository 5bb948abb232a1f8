// A folder's lock on Windows: a file that cannot be shared, and goes when its handle does.
#include <windows.h>

#include "support/folder_lock.hpp"

namespace samebrot {

FolderLock try_lock_folder(const std::filesystem::path& folder) {
  HANDLE file = CreateFileW((folder / "samebrot.lock").c_str(), GENERIC_WRITE, 0, nullptr,
                            OPEN_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE, nullptr);
  if (file == INVALID_HANDLE_VALUE && GetLastError() == ERROR_SHARING_VIOLATION) return nullptr;
  return {file, [](HANDLE held) {
            if (held != INVALID_HANDLE_VALUE) CloseHandle(held);
          }};
}

}  // namespace samebrot
