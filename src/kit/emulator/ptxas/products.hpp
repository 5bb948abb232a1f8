// The multiplies that ptxas is free to fuse, and where their results go.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "ptxas/constants.hpp"

namespace samebrot::ptxas {

/// How a float instruction treats its numbers. Only a multiply and an add that agree are fused.
struct Format {
  Type type = Type::none;
  bool flushes = false;
  bool operator==(const Format&) const = default;

  /// An instruction in this format.
  [[nodiscard]] Mnemonic of(Op op, ptx::Modifiers modifiers = {}) const {
    return {op, {type}, modifiers.set(Modifier::ftz, flushes)};
  }
};

inline Format format_of(const Opcode& opcode) { return {opcode.type(), opcode.has(Modifier::ftz)}; }

/// Nothing unless the instruction has a float type, and leaves its rounding open.
std::optional<Format> open_format(const ptx::Instruction& instruction);

struct Use {
  const Read* read = nullptr;
  bool is_negated = false;
  /// An add or sub that leaves its rounding open, has the product's format, and gets no other value
  /// in this operand.
  bool is_sum = false;
};

struct Product {
  Format format;
  /// Followed through copies and negations.
  std::vector<Use> uses;
  std::vector<Index> copies;
  /// One that needs no register.
  bool has_constant_factor = false;
};

using Products = std::map<Index, Product>;

Products find_products(const Dataflow& flow, const Constants& constants);

/// Whether a source is a literal, a kernel's parameter or a __constant__.
bool needs_no_register(const Dataflow& flow, const Constants& constants, Index index,
                       std::size_t operand);

/// Whether the reader passes this operand on as it is (false) or negated (true).
std::optional<bool> passes_on(const Dataflow& flow, const Constants& constants, const Read& read);

/// Whether the product is twice what `value` holds (false), or twice its negative (true).
std::optional<bool> doubles(const Dataflow& flow, const Constants& constants, Index product,
                            const Read* value);

/// Whether the instruction adds or subtracts in this format, and leaves its rounding open.
bool is_open_sum(const ptx::Instruction& instruction, const Format& format);

}  // namespace samebrot::ptxas
