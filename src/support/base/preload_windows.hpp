// Windows has no LD_PRELOAD. But a debugger sees each new process before its loader has run, and
// can put DLLs at the head of its imports.
#pragma once

#include <filesystem>
#include <vector>

namespace samebrot {

/// Attends to a process that this thread started with DEBUG_PROCESS, and to its descendants.
/// Returns its exit status. Each DLL must export something. 32-bit programs are left as they are.
unsigned long preload_until_exit(unsigned long process_id,
                                 const std::vector<std::filesystem::path>& dlls);

}  // namespace samebrot
