// The environment variables of an emulated program and its children.
#pragma once

namespace samebrot::launcher {

/// Is "1". Scripts, tests and programs may rely on it.
inline constexpr const char* emulated_variable = "SAMEBROT_EMULATED";
/// How many host threads run kernels; 0 for one on each core.
inline constexpr const char* threads_variable = "SAMEBROT_EMULATOR_THREADS";
/// For users to set: "never" or "always" has kernels compiled so, and not once they are busy.
inline constexpr const char* compile_variable = "SAMEBROT_EMULATOR_COMPILE";
/// How many GPUs the machine has.
inline constexpr const char* gpus_variable = "SAMEBROT_EMULATOR_GPUS";
/// A file that takes the emulator's messages in place of standard error. Each is a digit, which is
/// the exit status or 0 for a warning, the text, and a NUL.
inline constexpr const char* notices_variable = "SAMEBROT_EMULATOR_NOTICES";
/// In place of that digit, it marks the first launch of a kernel whose bits ptxas may change. The
/// text has three lines: a digest of the code in doubt, the kernel's signature, and the place,
/// which is empty where the doubt is between two NaNs.
inline constexpr char doubt_notice = 'd';
/// If it is set, the results that are in doubt are rounded the other way, or take the other NaN.
inline constexpr const char* other_guess_variable = "SAMEBROT_EMULATOR_OTHER_GUESS";
/// If it is set, the hazard checks run, and add what they find to the file of this name. Each of
/// these fields ends with a NUL: the hazard; a key that is equal for the same lines; the program;
/// the kernel and the launch; a file and a line; another of each; and the report's lines.
inline constexpr const char* hazards_variable = "SAMEBROT_EMULATOR_HAZARDS";
/// If it is set, the host crashes when it touches device memory.
inline constexpr const char* hides_variable = "SAMEBROT_EMULATOR_HIDES";

/// No variable: the loader's hook puts this after each cubin from NVRTC, and then its PTX.
inline constexpr const char* ptx_mark = "\nMade from this PTX:\n";

}  // namespace samebrot::launcher
