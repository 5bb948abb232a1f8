#include "launcher/launcher.hpp"

#include "base/system.hpp"
#include "launcher/variables.hpp"
#include "samebrot/error.hpp"
#include "support/text.hpp"

namespace samebrot::launcher {

std::filesystem::path stand_in(const std::filesystem::path& folder, const char* name) {
  std::filesystem::path file = (folder / name).lexically_normal();
  if (!std::filesystem::exists(file)) {
    throw MachineError("a part of the emulator is missing: " + path_to_utf8(file));
  }
  return file;
}

std::filesystem::path stand_in_folder() {
  const std::filesystem::path here = own_program().parent_path();
  const std::filesystem::path built = here / SAMEBROT_BUILT_STAND_INS;
  return std::filesystem::exists(built) ? built : here / SAMEBROT_INSTALLED_STAND_INS;
}

void Checks::set_variables(Invocation& invocation) const {
  invocation.variables[hazards_variable] = path_to_utf8(file);
  invocation.variables[hides_variable] = hides_device_memory ? "1" : "";
}

Invocation emulated(std::vector<std::string> words, const Hardware& hardware,
                    const Checks& checks) {
  Invocation invocation;
  invocation.words = std::move(words);
  invocation.variables = {{emulated_variable, "1"},
                          {threads_variable, std::to_string(hardware.threads)},
                          {gpus_variable, std::to_string(hardware.gpus)}};
  checks.set_variables(invocation);
  redirect(invocation, stand_in_folder());
  return invocation;
}

}  // namespace samebrot::launcher
