// Starts programs so that they load the emulator in place of CUDA's libraries.
#pragma once

#include <filesystem>

#include "base/child.hpp"

namespace samebrot::launcher {

struct Checks {
  /// Where the hazard checks put what they find. They are off without one.
  std::filesystem::path file;
  bool hides_device_memory = false;

  /// In place of any that the invocation would inherit.
  void set_variables(Invocation& invocation) const;
};

/// The invocation that runs `words`, and whatever that starts, on the emulator. 0 threads means one
/// for each core. Throws MachineError if the stand-ins are not where this program expects them.
Invocation emulated(std::vector<std::string> words, unsigned threads, const Checks& checks);

/// Has the libraries in `folder` win over those of their names, wherever those lie:
/// redirect_linux.cpp or redirect_windows.cpp.
void redirect(Invocation& invocation, const std::filesystem::path& folder);

/// In the build folder, or in the install.
std::filesystem::path stand_in_folder();

/// Throws MachineError unless it exists.
std::filesystem::path stand_in(const std::filesystem::path& folder, const char* name);

}  // namespace samebrot::launcher
