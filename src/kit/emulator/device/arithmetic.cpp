#include "device/arithmetic.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <functional>
#include <utility>
#include <vector>

#include "device/stop.hpp"
#include "isa/operation.hpp"
#include "launcher/variables.hpp"
#include "ptx/symbol.hpp"
#include "ptxas/rewrite.hpp"

namespace samebrot::device {
namespace {

// Names may hold a digest of the source's path, so they count by the order in which they appear.
class Digest {
 public:
  /// `compiler` stands for the release of ptxas, and its options.
  Digest(std::string compiler, const ptx::Function& function) : text_(std::move(compiler)) {
    for (const ptx::Instruction& instruction : function.instructions) {
      if (instruction.guard) add(*instruction.guard);
      text_ += instruction.opcode->text;
      for (const ptx::Operand& operand : instruction.operands) add(operand);
    }
  }

  [[nodiscard]] std::size_t value() const { return std::hash<std::string>{}(text_); }

 private:
  void add(const ptx::Operand& operand) {
    text_ += operand.name.starts_with('%')
                 ? operand.name
                 : std::to_string(names_.emplace(operand.name, names_.size()).first->second);
    text_ += ' ' + std::to_string(operand.bits) + (operand.negated ? '!' : ',');
    for (const ptx::Operand& item : operand.items) add(item);
  }

  std::string text_;
  std::map<std::string_view, std::size_t> names_;
};

bool guesses_otherwise() {
  static const bool is_asked = std::getenv(launcher::other_guess_variable) != nullptr;
  return is_asked;
}

bool has_doubles(const ptx::Function& function) {
  return std::ranges::any_of(function.instructions, [](const ptx::Instruction& instruction) {
    return std::ranges::count(instruction.opcode->types, ptx::Type::f64) != 0;
  });
}

std::string notice_of(std::size_t digest, const std::string& kernel, const std::string& place) {
  return std::to_string(digest) + '\n' + kernel + '\n' + place;
}

void tell(std::size_t digest, const std::string& kernel, const std::string& place) {
  static bool warned = false;
  if (file_notice(launcher::doubt_notice, notice_of(digest, kernel, place)) ||
      std::exchange(warned, true)) {
    return;
  }
  const std::string where = place + ", in " + kernel;
  print_notice(
      "warning: a GPU may give other last bits: it cannot be known whether ptxas rounds the "
      "result at " +
      where + ". To settle it, build with -DSAMEBROT_PORTABLE=ON or `samebrot flags`");
}

// That of the kernel which is running, until one of its threads has told it.
std::atomic<std::string*> nan_notice = nullptr;

bool tell_of_nans() {
  std::string* const notice = nan_notice.load() == nullptr ? nullptr : nan_notice.exchange(nullptr);
  if (notice != nullptr) file_notice(launcher::doubt_notice, std::exchange(*notice, {}));
  return guesses_otherwise();
}

}  // namespace

void Arithmetic::rewrite(ptx::Module& module, std::string_view ptxas_options) {
  const ptxas::Options options = ptxas::read_options(ptxas_options);
  const auto guess = guesses_otherwise() ? ptxas::Guess::other_way : ptxas::Guess::as_written;
  // Only crosscheck compares digests.
  const bool is_compared = std::getenv(launcher::notices_variable) != nullptr;
  std::vector<ptx::SourcePosition> positions;
  for (ptx::Function& function : module.functions) {
    const auto doubt = ptxas::rewrite(function, options, guess);
    if (is_compared && (doubt || has_doubles(function)))
      functions_[function.name].digest =
          Digest(module.version + std::string(ptxas_options), function).value();
    if (!doubt) continue;
    if (positions.empty()) positions = module.lines.resolve();
    const ptx::SourcePosition& position = positions[doubt->frame];
    functions_[function.name].place =
        position.line == 0 ? "line " + std::to_string(doubt->ptx_line) + " of the PTX"
                           : position.file + ":" + std::to_string(position.line);
  }
}

void Arithmetic::note_launch(const machine::Kernel& kernel) {
  nan_notice = nullptr;
  if (functions_.empty()) return;
  const auto [notice, is_first] = nan_notices_.try_emplace(kernel.symbol);
  if (is_first) {
    const std::string name = ptx::readable_name(kernel.symbol);
    std::size_t digest = 0;
    for (const std::string& function : kernel.functions) {
      const auto found = functions_.find(function);
      if (found == functions_.end()) continue;
      digest += found->second.digest;
      if (!found->second.place.empty()) tell(found->second.digest, name, found->second.place);
    }
    notice->second = notice_of(digest, name, "");
  }
  isa::takes_other_nan = tell_of_nans;
  if (!notice->second.empty()) nan_notice = &notice->second;
}

}  // namespace samebrot::device
