// A PTX module as whole statements.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ptx/line_table.hpp"
#include "ptx/opcode.hpp"

namespace samebrot::ptx {

enum class Linkage : std::uint8_t { internal, visible, weak, external };

struct Operand {
  enum class Kind : std::uint8_t {
    integer,
    /// Written 0f..., with `bits` those of a float.
    float32,
    /// Written 0d... or in decimal, with `bits` those of a double.
    float64,
    /// A register, variable, function or label, or the sink "_"; `bits` is the offset after it.
    name,
    /// [name + bits], where the name may be empty. A texture's further operands are `items`.
    address,
    /// {a, b}
    vector,
    /// (a, b) in a call.
    list,
    /// a|b
    pair,
  };

  Kind kind = Kind::integer;
  /// As in !p, or vmad's -a.
  bool negated = false;
  /// With its component, as in "%tid.x".
  std::string name;
  std::uint64_t bits = 0;
  std::vector<Operand> items;
};

struct InitialValue {
  /// A number, or a name with its offset.
  Operand value;
  /// As in generic(name).
  bool generic = false;
  /// As in 0xFF00(name), which picks one byte of an address; 0 if there is none.
  std::uint64_t mask = 0;
};

struct Variable {
  std::string name;
  Space space = Space::reg;
  Linkage linkage = Linkage::internal;
  /// Without its dot, as in "b32" or "pred".
  std::string type;
  /// Array extents and vector width multiplied out; 0 for name[] with no initial values.
  std::uint64_t elements = 1;
  /// 0 if not stated.
  std::uint32_t alignment = 0;
  /// N in ".reg .b32 %r<N>", which declares %r0 to %r(N-1).
  std::optional<std::uint32_t> numbered;
  bool managed = false;
  /// One for each element from the first; the rest are zero.
  std::vector<InitialValue> initial;
  std::uint64_t ptx_line = 0;
};

struct Instruction {
  /// Never null in a parsed function.
  const Opcode* opcode = nullptr;
  /// The predicate register of @p or @!p.
  std::optional<Operand> guard;
  std::vector<Operand> operands;
  /// Where its names are looked up: an index into Function::scopes.
  std::size_t scope = 0;
  LineTable::Frame frame = LineTable::no_frame;
  /// Only the emulator's model of ptxas sets it.
  bool is_miscompiled = false;
  std::uint64_t ptx_line = 0;
};

struct Label {
  std::string name;
  /// The index of the instruction that follows it, which may be one past the last.
  std::size_t instruction = 0;
  /// The names after .branchtargets or .calltargets; empty for a plain label or a .callprototype.
  std::vector<std::string> targets;
};

/// What one pair of braces declares. A function's body is scope 0, and its own parent.
struct Scope {
  std::size_t parent = 0;
  std::vector<Variable> variables;
  std::vector<Label> labels;
};

/// As in ".maxntid 256, 1, 1"; the name is without its dot.
struct Tuning {
  std::string name;
  std::vector<std::uint64_t> values;
};

struct Function {
  std::string name;
  Linkage linkage = Linkage::internal;
  bool is_kernel = false;
  std::vector<Variable> results, parameters;
  std::vector<Tuning> tuning;
  /// Empty for a mere declaration.
  std::vector<Scope> scopes;
  std::vector<Instruction> instructions;
  std::uint64_t ptx_line = 0;
};

/// As in ".alias name, target".
struct Alias {
  std::string name, target;
};

struct Module {
  /// Names it in messages.
  std::string origin;
  /// As in "9.0" and "sm_90a".
  std::string version, target;
  std::uint32_t address_bits = 64;
  std::vector<Variable> variables;
  std::vector<Function> functions;
  std::vector<Alias> aliases;
  LineTable lines;
};

}  // namespace samebrot::ptx
