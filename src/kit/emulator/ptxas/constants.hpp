// The values that ptxas works out beforehand.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "ptxas/dataflow.hpp"

namespace samebrot::ptxas {

class Constants {
 public:
  explicit Constants(const Dataflow& flow);

  /// The bits of an instruction's result.
  [[nodiscard]] std::optional<std::uint64_t> result(Index instruction) const {
    return results_[instruction];
  }
  /// The bits of a source that has the last type that the opcode names.
  [[nodiscard]] std::optional<std::uint64_t> source(Index instruction, std::size_t operand) const;

 private:
  [[nodiscard]] std::optional<std::uint64_t> held_by(const Read* read) const;
  [[nodiscard]] std::optional<std::uint64_t> evaluate(Index index) const;

  const Dataflow& flow_;
  std::vector<std::optional<std::uint64_t>> results_;
};

/// Whether ptxas takes the correctly rounded value in place of this instruction's approximation,
/// if its sources are constants.
bool folds_exactly(const ptx::Instruction& instruction);

/// As in rcp.approx.ftz.f32, which needs no scaling around the special function unit.
inline Mnemonic bare_approximation(Op op) {
  return {op, {Type::f32}, {Modifier::approx, Modifier::ftz}};
}

/// div.approx or div.full, which ptxas builds from a reciprocal and a multiply.
bool is_approximate_quotient(const ptx::Instruction& instruction);

/// Such a quotient by a constant is the dividend times `scale`, times `reciprocal`.
struct Divisor {
  float scale = 1, reciprocal = 1;
};
Divisor split_divisor(const ptx::Instruction& quotient, float divisor);

inline bool is_literal(const ptx::Operand& operand) {
  return operand.name.empty() && operand.items.empty();
}

inline float float_of(std::uint64_t bits) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

}  // namespace samebrot::ptxas
