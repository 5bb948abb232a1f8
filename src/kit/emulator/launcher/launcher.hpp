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

struct Hardware {
  /// Those of the host that run kernels; 0 for one on each core.
  unsigned threads = 0;
  unsigned gpus = 1;
};

/// The invocation that runs `words`, and whatever that starts, on the emulator. Throws MachineError
/// if the stand-ins are not where this program expects them.
Invocation emulated(std::vector<std::string> words, const Hardware& hardware, const Checks& checks);

/// Has the libraries in `folder` win over those of their names, wherever those lie:
/// redirect_linux.cpp or redirect_windows.cpp.
void redirect(Invocation& invocation, const std::filesystem::path& folder);

/// In the build folder, or in the install.
std::filesystem::path stand_in_folder();

/// Throws MachineError unless it exists.
std::filesystem::path stand_in(const std::filesystem::path& folder, const char* name);

}  // namespace samebrot::launcher
