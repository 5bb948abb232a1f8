#include <dlfcn.h>

#include <cstdlib>
#include <string_view>

#include "compiler/compiler.hpp"
#include "device/compiling.hpp"
#include "device/stop.hpp"
#include "launcher/variables.hpp"

namespace samebrot::device {
namespace {

class WarningCompiler final : public compiler::LlvmCompiler {
  using LlvmCompiler::LlvmCompiler;

  void fail(const std::string& problem) override {
    print_notice("a kernel could not be compiled, and is interpreted: " + problem);
  }
};

machine::Compiler* make_compiler() {
  const char* const given = std::getenv(launcher::compile_variable);
  const std::string_view when = given != nullptr ? given : "";
  const std::optional<compiler::Target> target = compiler::best_target();
  if (!target || when == "never") return nullptr;
  Dl_info own{};
  dladdr(reinterpret_cast<void*>(&make_compiler), &own);
  // The device's threads may use it while the process exits.
  auto* const made = new WarningCompiler(
      std::filesystem::path(own.dli_fname).replace_filename(SAMEBROT_BACK_END), *target);
  made->is_eager = when == "always";
  return made;
}

}  // namespace

machine::Compiler* kernel_compiler() {
  static machine::Compiler* const only = make_compiler();
  return only;
}

}  // namespace samebrot::device
