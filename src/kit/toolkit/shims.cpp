#include "toolkit/shims.hpp"

#include "base/strings.hpp"
#include "base/system.hpp"
#include "samebrot/error.hpp"

namespace samebrot {

std::filesystem::path find_shims() {
  const auto installed =
      (own_program().parent_path() / SAMEBROT_INSTALLED_SHIMS).lexically_normal();
  for (const auto& folder : {installed, path_from_utf8(SAMEBROT_SOURCE_SHIMS)}) {
    std::error_code ignored;
    if (std::filesystem::exists(folder / "clang", ignored)) return folder;
  }
  throw MachineError("the installation lacks " + path_to_utf8(installed));
}

}  // namespace samebrot
