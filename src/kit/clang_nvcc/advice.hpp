// Runs clang, and names the fix where it stops at something that nvcc builds.
#pragma once

#include "session.hpp"

namespace samebrot::clang_nvcc {

/// `command` calls the program `clang`, perhaps through a launcher. Throws StepFailed.
void run_with_advice(Session& session, const std::string& clang, const Words& command);

}  // namespace samebrot::clang_nvcc
