// Collects changes to a function's instructions, which stay as they are until the end.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "ptxas/graph.hpp"

namespace samebrot::ptxas {

ptx::Operand literal(float value);

/// The type of a register that holds a value of this type.
constexpr Type register_type(Type type) {
  return type == Type::pred ? type : type_of(ptx::TypeFacts::Kind::bits, width(type));
}

/// A new instruction has the scope and source line of the one at which it is put.
class Editor {
 public:
  explicit Editor(ptx::Function& function) : function_(function) {}

  /// Puts an instruction before `at`. Returns its result, a new register.
  ptx::Operand compute(Index at, const Mnemonic& mnemonic, std::vector<ptx::Operand> sources);
  /// Puts in the place of `at` an instruction with the same guard and result.
  void replace(Index at, const Mnemonic& mnemonic, std::vector<ptx::Operand> sources);
  void remove(Index at) { removed_.insert(at); }

  void apply();

 private:
  ptx::Function& function_;
  std::vector<ptx::Variable> registers_;
  std::map<Index, std::vector<ptx::Instruction>> inserted_;
  std::map<Index, ptx::Instruction> replacements_;
  std::set<Index> removed_;
};

}  // namespace samebrot::ptxas
