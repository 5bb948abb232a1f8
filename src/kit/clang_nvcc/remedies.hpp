// Runs clang, and tries again where a flag, the plug-in or an edit makes it take what nvcc takes.
// So a file that clang compiles unaided never depends on any of them.
#pragma once

#include "session.hpp"

namespace samebrot::clang_nvcc {

/// Adds to `command` what it needed. Only the last attempt's messages are shown, and advice if it
/// failed. A link has no `source`. Throws StepFailed.
void run_with_remedies(Session& session, const std::string& program, const std::string& source,
                       Words& command);

}  // namespace samebrot::clang_nvcc
