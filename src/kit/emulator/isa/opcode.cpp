#include "isa/opcode.hpp"

#include <algorithm>

namespace samebrot::isa {
namespace {

Type type_named(std::string_view word) {
  if (word.size() < 2) return Type::none;
  for (std::size_t index = 1; index < type_facts.size(); ++index) {
    const std::string_view name = type_facts[index].name;
    if (name[0] == word[0] && name[1] == word[1] && name == word) return static_cast<Type>(index);
  }
  return Type::none;
}

std::vector<OperandType> operand_types(std::initializer_list<Type> types) {
  std::vector<OperandType> operands(types.size());
  std::ranges::transform(types, operands.begin(), operand_type);
  return operands;
}

}  // namespace

OperandType operand_type(Type type) {
  using Kind = OperandType::Kind;
  const bool is_number = !is_pair(type) && type != Type::bf16 && type != Type::tf32;
  Kind kind = Kind::bits;
  if (is_number && is_float(type)) kind = Kind::floating;
  if (is_number && is_signed(type)) kind = Kind::signed_integer;
  return {facts(type).bits, kind};
}

Opcode::Opcode(std::string_view text, unsigned results, unsigned sources)
    : text_(text), results_(results), sources_(sources) {
  for (std::size_t dot = text.find('.'); dot != std::string_view::npos; dot = text.find('.')) {
    is_too_long_ = modifier_count_ + type_count_ == most_words;
    if (is_too_long_) break;
    text.remove_prefix(dot + 1);
    const std::string_view word = text.substr(0, text.find('.'));
    if (const Type type = type_named(word); type != Type::none) {
      types_[type_count_++] = type;
    } else {
      modifiers_[modifier_count_++] = word;
    }
  }
  form.type = take_type();
}

bool Opcode::has(std::string_view modifier) const {
  const auto end = modifiers_.begin() + modifier_count_;
  return std::find(modifiers_.begin(), end, modifier) != end;
}

bool Opcode::take(std::string_view modifier) {
  for (unsigned index = 0; index < modifier_count_; ++index) {
    if (modifiers_[index] != modifier) continue;
    modifiers_[index] = modifiers_[--modifier_count_];
    return true;
  }
  return false;
}

std::optional<unsigned> Opcode::take_one_of(std::initializer_list<std::string_view> choices) {
  unsigned index = 0;
  for (const std::string_view choice : choices) {
    if (take(choice)) return index;
    ++index;
  }
  return std::nullopt;
}

Type Opcode::take_type() {
  return types_taken_ < type_count_ ? types_[types_taken_++] : Type::none;
}

bool Opcode::take_rounding() {
  const std::optional<unsigned> rounding = take_one_of({"rn", "rz", "rm", "rp"});
  if (rounding) form.rounding = static_cast<Rounding>(*rounding);
  return rounding.has_value();
}

bool Opcode::is_used_up() const {
  return !is_too_long_ && modifier_count_ == 0 && types_taken_ == type_count_;
}

Operation Opcode::operation(Kernel kernel, std::initializer_list<Type> results,
                            std::initializer_list<Type> sources) const {
  return {kernel, std::bit_cast<std::uint32_t>(form), operand_types(results),
          operand_types(sources)};
}

Operation Opcode::uniform(Kernel kernel, unsigned sources) const {
  Operation made = operation(kernel, {form.type}, {});
  made.sources.assign(sources, made.results.front());
  return made;
}

}  // namespace samebrot::isa
