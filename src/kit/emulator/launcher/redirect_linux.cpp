// An RPATH would beat LD_LIBRARY_PATH, and LD_PRELOAD upsets sanitizers and takes no spaces. So the
// loader is given a hook, which it asks about every library.
#include <cstdlib>

#include "launcher/launcher.hpp"
#include "samebrot/error.hpp"

namespace samebrot::launcher {

void redirect(Invocation& invocation, const std::filesystem::path& folder) {
  // If one were missing, the loader would only warn.
  for (const char* name : {"samebrot-device.so", "libcudart.so.12", "libcudart.so.13",
                           "libcuda.so.1", "libcublas.so.12", "libcublas.so.13"}) {
    stand_in(folder, name);
  }
  const std::string hook = stand_in(folder, "loader-hook.so").string();
  if (hook.find(':') != std::string::npos) {
    throw MachineError("the loader cannot take a path with a colon in it: move " + hook);
  }
  const char* inherited = std::getenv("LD_AUDIT");
  std::string hooks = inherited == nullptr ? "" : inherited;
  if (hooks.find(hook) == std::string::npos) hooks += (hooks.empty() ? "" : ":") + hook;
  invocation.variables["LD_AUDIT"] = hooks;
}

}  // namespace samebrot::launcher
