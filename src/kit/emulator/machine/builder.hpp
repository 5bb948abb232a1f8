// Turns one function's operands into registers, and collects its steps. Each family of instructions
// is decoded through it, in the file that also runs that family.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "machine/code.hpp"
#include "machine/names.hpp"
#include "machine/registers.hpp"

namespace samebrot::machine {

/// Thrown for an instruction that the emulator does not have. It stops the kernel only if reached.
struct Unsupported {
  /// Empty to name the instruction.
  std::string what;
};

using Values = std::vector<ValueIndex>;

/// A register, and the displacement to add to it.
struct Place {
  ValueIndex base = 0;
  std::int64_t displacement = 0;
  Space space = Space::generic;
  /// Whether the register has 64 bits.
  bool wide = true;
};

class Builder {
 public:
  Builder(KernelLayout& of, Routine& into);

  /// Starts on an instruction, whose guard all the steps up to end() take.
  void begin(std::size_t index);
  void end();
  /// Drops the steps since begin().
  void undo();
  /// After the last instruction: makes the routine ready to run.
  void finish();

  [[nodiscard]] const ptx::Instruction& instruction() const { return *instruction_; }
  [[nodiscard]] const ptx::Operand& operand(std::size_t index) const;
  [[nodiscard]] std::size_t operand_count() const { return instruction_->operands.size(); }
  /// Takes vectors, pairs and 128-bit registers apart.
  [[nodiscard]] std::vector<ptx::Operand> parts_of(const ptx::Operand& operand) const;
  /// Throws InputError, naming the instruction.
  [[noreturn]] void fail(const std::string& problem) const;

  ValueIndex constant(const Constant& value);
  ValueIndex constant(Type type, std::uint64_t bits) {
    return constant({Constant::Kind::literal, type, bits});
  }
  ValueIndex temporary(Type type);
  ValueIndex carry();
  /// These add steps where a register is wider or narrower than `type`.
  ValueIndex source(const ptx::Operand& operand, Type type);
  ValueIndex result(const ptx::Operand& operand, Type type);
  /// Of an operand in brackets, in an instruction that names `space`.
  Place place(const ptx::Operand& operand, std::optional<ptx::Space> space);
  /// The whole address, in a register of 64 bits.
  ValueIndex address(const Place& place);

  Step& act(Action action, const Values& results, const Values& sources, std::uint32_t detail = 0);
  void compute(const isa::Operation& operation, const Values& results, const Values& sources);
  void compute(std::string_view opcode, const Values& results, const Values& sources);
  /// Taken where `condition` holds too, if there is one.
  void branch(const std::string& label, std::optional<ValueIndex> condition = std::nullopt);

  /// Lets the routine's last atomic learn whether any step reads this value.
  void watch_atomic_result(ValueIndex value);

  KernelLayout& layout;
  Routine& routine;
  Names names;

 private:
  struct Widening {
    ValueIndex from = 0, to = 0;
    Type type;
  };

  Step& add_step(Step::Kind kind, const Values& results, const Values& sources);
  ValueIndex add_value(const Value& value);
  std::optional<ValueIndex> find_register(const std::string& name);
  ValueIndex address_of(const ptx::Operand& operand, Type type);
  ValueIndex fit(ValueIndex value, Type type);
  void widen(const Widening& widening);

  const ptx::Instruction* instruction_ = nullptr;
  std::size_t index_ = 0;
  ValueIndex always_ = 0, guard_ = 0;
  Mask flip_ = 0;
  std::vector<std::size_t> first_steps_;
  std::vector<Value> values_;
  std::vector<bool> is_read_;
  std::unordered_map<const ptx::Variable*, std::unordered_map<std::string, ValueIndex>> registers_;
  std::map<std::tuple<Constant::Kind, unsigned, Type::Kind, std::uint64_t>, ValueIndex> constants_;
  std::optional<ValueIndex> carry_;
  std::vector<Widening> widenings_;
  std::vector<std::pair<std::size_t, ValueIndex>> atomic_results_;
};

/// The state space among an opcode's modifiers.
std::optional<ptx::Space> space_named(const Opcode& opcode);

}  // namespace samebrot::machine
