#include "machine/program.hpp"

#include "machine/arithmetic_mode.hpp"
#include "machine/decode.hpp"
#include "machine/linker.hpp"

namespace samebrot::machine {

Program::Program(Memory& memory, std::vector<ptx::Module> modules,
                 std::shared_ptr<const Program> first)
    : first_(std::move(first)) {
  for (const ptx::Module& module : modules) {
    for (const ptx::Function& function : module.functions) {
      if (function.is_kernel && !function.scopes.empty()) kernel_symbols_.push_back(function.name);
    }
  }
  const DefaultArithmetic arithmetic;
  linker_ = std::make_unique<Linker>(memory, std::move(modules),
                                     first_ ? first_->linker_.get() : nullptr);
}

Program::~Program() = default;

const Kernel* Program::find_kernel(const std::string& symbol) {
  if (const auto known = kernels_.find(symbol); known != kernels_.end()) return &known->second;
  const Symbol* found = linker_->find_anywhere(symbol);
  if (found == nullptr || found->function == nullptr || !found->function->is_kernel) return nullptr;
  const DefaultArithmetic arithmetic;
  return &kernels_.emplace(symbol, decode_kernel(*linker_, *found)).first->second;
}

std::optional<Allocation> Program::find_variable(const std::string& symbol) const {
  const Symbol* found = linker_->find_anywhere(symbol);
  if (found == nullptr || found->variable == nullptr) return std::nullopt;
  return linker_->allocation_of(*found->variable);
}

}  // namespace samebrot::machine
