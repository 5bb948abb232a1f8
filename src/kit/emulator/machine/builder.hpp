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
#include <utility>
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
  /// Gives its operands the names that they have in the table. Throws Unsupported if no row fits.
  void bind();
  void end();
  /// Drops the steps since begin().
  void undo();
  /// After the last instruction: makes the routine ready to run.
  void finish();

  [[nodiscard]] const ptx::Instruction& instruction() const { return *instruction_; }
  [[nodiscard]] const ptx::Signature& signature() const { return *signature_; }
  /// Whether an operand that may be left out is there.
  [[nodiscard]] bool has(std::string_view name) const;
  [[nodiscard]] const ptx::Operand& operand(std::string_view name) const;
  /// Throws InputError, naming the instruction.
  [[noreturn]] void fail(const std::string& problem) const;

  ValueIndex constant(const Constant& value);
  ValueIndex constant(Type type, std::uint64_t bits) {
    return constant({Constant::Kind::literal, type, bits});
  }
  ValueIndex temporary(Type type);
  ValueIndex carry();
  /// The source or result of this name, with its type in the table or else as `type`. It adds steps
  /// where the register is wider or narrower than that.
  ValueIndex value(std::string_view name, std::optional<Type> type = std::nullopt);
  /// One for each part of a vector, or for each half of 128 bits; none if it is left out.
  Values values(std::string_view name, std::optional<Type> type = std::nullopt);
  /// The vector that follows a texture, a surface or a tensor map in its brackets.
  Values coordinates(std::string_view name);
  /// A constant stands in for a source that is left out, and a temporary for a result.
  ValueIndex source_or(std::string_view name, Type type, std::uint64_t bits) {
    return has(name) ? value(name, type) : constant(type, bits);
  }
  ValueIndex result_if_any(std::string_view name, Type type) {
    return has(name) ? value(name, type) : temporary(type);
  }
  /// Of an operand in brackets, which points into the opcode's space or else into `space`.
  Place place(std::string_view name, std::optional<ptx::Space> space = std::nullopt);
  /// The whole address, in a register of 64 bits.
  ValueIndex address(const Place& place);

  Step& act(Action action, const Values& results, const Values& sources, isa::Detail detail = 0);
  /// The same, for the main step, which carries the instruction's ordering and scope.
  Step& act_in_order(Action action, const Values& results, const Values& sources,
                     isa::Detail detail = 0);
  void compute(const ptx::Opcode& opcode, const isa::Operation& operation, const Values& results,
               const Values& sources);
  void compute(const ptx::Mnemonic& mnemonic, const Values& results, const Values& sources);
  /// The steps that add_steps() adds have this guard in place of the instruction's.
  template <class AddSteps>
  void guarded_by(ValueIndex guard, const AddSteps& add_steps) {
    const std::pair before(std::exchange(guard_, guard), std::exchange(flip_, 0));
    add_steps();
    std::tie(guard_, flip_) = before;
  }
  /// Taken where `condition` holds too, if there is one.
  void branch(const std::string& label, std::optional<ValueIndex> condition = std::nullopt);

  /// Lets the routine's last atomic learn whether any step reads this value.
  void watch_atomic_result(ValueIndex value);

  KernelLayout& layout;
  Routine& routine;
  Names names;

 private:
  struct Written {
    const ptx::Operand* operand = nullptr;
    ptx::Parameter::Shape shape = ptx::Parameter::Shape::value;
    std::size_t length = 1;
  };
  struct Widening {
    ValueIndex from = 0, to = 0;
    Type type = b32;
  };

  [[nodiscard]] std::size_t position_of(std::string_view name) const;
  /// The variable, if the operand names a whole register.
  [[nodiscard]] const ptx::Variable* register_of(const ptx::Operand& operand) const;
  [[nodiscard]] std::size_t length_of(const ptx::Operand& operand) const;
  [[nodiscard]] ptx::Operand part_of(const ptx::Operand& operand, std::size_t part) const;
  ValueIndex use(const ptx::Operand& operand, const ptx::Parameter& as, std::optional<Type> type);
  ValueIndex read(const ptx::Operand& operand, Type type);
  ValueIndex write(const ptx::Operand& operand, Type type);
  Step& add_step(Step::Kind kind, const Values& results, const Values& sources);
  ValueIndex add_value(const Value& value);
  std::optional<ValueIndex> find_register(const std::string& name);
  ValueIndex address_of(const ptx::Operand& operand, Type type);
  ValueIndex fit(ValueIndex value, Type type);
  void widen(const Widening& widening);

  const ptx::Instruction* instruction_ = nullptr;
  const ptx::Signature* signature_ = nullptr;
  /// One for each of the signature's parameters.
  std::vector<Written> written_;
  std::size_t index_ = 0;
  ValueIndex always_ = 0, guard_ = 0;
  Mask flip_ = 0;
  std::vector<std::size_t> first_steps_;
  std::vector<Value> values_;
  std::vector<bool> is_read_;
  std::unordered_map<const ptx::Variable*, std::unordered_map<std::string, ValueIndex>> registers_;
  std::map<std::tuple<Constant::Kind, unsigned, bool, std::uint64_t>, ValueIndex> constants_;
  std::optional<ValueIndex> carry_;
  std::vector<Widening> widenings_;
  std::vector<std::pair<std::size_t, ValueIndex>> atomic_results_;
};

}  // namespace samebrot::machine
