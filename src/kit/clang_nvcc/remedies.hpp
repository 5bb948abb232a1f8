// Runs clang, and tries again where a flag or the plug-in makes it take what nvcc takes. So a file
// that clang compiles unaided never depends on either.
#pragma once

#include "session.hpp"

namespace samebrot::clang_nvcc {

/// Adds to `command` what it needed. Only the last attempt's messages are shown, and advice if it
/// failed. Throws StepFailed.
void run_with_remedies(Session& session, const std::string& clang, Words& command);

}  // namespace samebrot::clang_nvcc
