// system.hpp for Linux.
#include <unistd.h>

#include <cstdlib>

#include "base/system.hpp"

namespace samebrot {

std::vector<std::string> own_arguments(int argc, char** argv) {
  return {argv + (argc > 0 ? 1 : 0), argv + argc};
}

std::filesystem::path own_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

std::string environment_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? value : "";
}

bool errors_show_colours() {
  return isatty(STDERR_FILENO) != 0 && environment_variable("TERM") != "dumb";
}

const Conventions& conventions() {
  static constexpr Conventions posix{":", "", ".o", true, ""};
  return posix;
}

}  // namespace samebrot
