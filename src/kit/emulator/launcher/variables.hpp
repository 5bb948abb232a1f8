// The environment variables of an emulated program and its children.
#pragma once

namespace samebrot::launcher {

/// Is "1". Scripts, tests and programs may rely on it.
inline constexpr const char* emulated_variable = "SAMEBROT_EMULATED";
/// How many host threads run kernels; 0 for one on each core.
inline constexpr const char* threads_variable = "SAMEBROT_EMULATOR_THREADS";
/// A file that takes the emulator's messages in place of standard error. Each is a digit, which is
/// the exit status or 0 for a warning, the text, and a NUL.
inline constexpr const char* notices_variable = "SAMEBROT_EMULATOR_NOTICES";

}  // namespace samebrot::launcher
