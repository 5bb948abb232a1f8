#include "runtime/arithmetic.hpp"

#include <cstdlib>
#include <functional>
#include <utility>
#include <vector>

#include "launcher/variables.hpp"
#include "ptx/symbol.hpp"
#include "ptxas/rewrite.hpp"
#include "runtime/stop.hpp"

namespace samebrot::runtime {
namespace {

// Other names than those of registers may hold a digest of the source's path.
void describe(const ptx::Operand& operand, std::string& text) {
  if (operand.name.starts_with('%')) text += operand.name;
  text += ' ' + std::to_string(operand.bits) + (operand.negated ? '!' : ',');
  for (const ptx::Operand& item : operand.items) describe(item, text);
}

std::size_t digest_of(const ptx::Function& function) {
  std::string text;
  for (const ptx::Instruction& instruction : function.instructions) {
    if (instruction.guard) describe(*instruction.guard, text);
    text += instruction.opcode;
    for (const ptx::Operand& operand : instruction.operands) describe(operand, text);
  }
  return std::hash<std::string>{}(text);
}

void tell(std::size_t digest, const std::string& kernel, const std::string& place) {
  static bool warned = false;
  if (file_notice(launcher::doubt_notice, std::to_string(digest) + '\n' + kernel + '\n' + place) ||
      std::exchange(warned, true)) {
    return;
  }
  const std::string where = place + ", in " + kernel;
  print_notice(
      "warning: a GPU may give other last bits: it cannot be known whether ptxas rounds the "
      "result at " +
      where + ". To settle it, build with -DSAMEBROT_PORTABLE=ON or `samebrot flags`");
}

}  // namespace

void Arithmetic::rewrite(ptx::Module& module, std::string_view ptxas_options) {
  const ptxas::Options options = ptxas::read_options(ptxas_options);
  const bool guesses_otherwise = std::getenv(launcher::other_guess_variable) != nullptr;
  const auto guess = guesses_otherwise ? ptxas::Guess::other_way : ptxas::Guess::as_written;
  std::vector<ptx::SourcePosition> positions;
  for (ptx::Function& function : module.functions) {
    const auto doubt = ptxas::rewrite(function, options, guess);
    if (!doubt) continue;
    if (positions.empty()) positions = module.lines.resolve();
    const ptx::SourcePosition& position = positions[doubt->frame];
    by_function_[function.name] = {digest_of(function),
                                   position.line == 0
                                       ? "line " + std::to_string(doubt->ptx_line) + " of the PTX"
                                       : position.file + ":" + std::to_string(position.line)};
  }
}

void Arithmetic::note_launch(const machine::Kernel& kernel) {
  if (by_function_.empty() || !noted_kernels_.insert(kernel.symbol).second) return;
  const std::string name = ptx::readable_name(kernel.symbol);
  for (const std::string& function : kernel.functions) {
    const auto found = by_function_.find(function);
    if (found != by_function_.end()) tell(found->second.digest, name, found->second.place);
  }
}

}  // namespace samebrot::runtime
