// Keeps two processes from filling one folder at once.
#pragma once

#include <filesystem>
#include <memory>

namespace samebrot {

/// Held until the last copy goes or the process ends, however it ends, so no lock is ever stale.
using FolderLock = std::shared_ptr<void>;

/// Returns null if another holds the lock. Where the file system has no locks, everyone gets one.
FolderLock try_lock_folder(const std::filesystem::path& folder);

}  // namespace samebrot
