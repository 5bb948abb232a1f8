#include "machine/program.hpp"

#include "machine/arithmetic_mode.hpp"
#include "machine/decode.hpp"
#include "machine/linker.hpp"

namespace samebrot::machine {

Program::Program(Memory& memory, std::vector<ptx::Module> modules) {
  const DefaultArithmetic arithmetic;
  linker_ = std::make_unique<Linker>(memory, std::move(modules));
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
