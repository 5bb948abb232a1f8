#include "machine/builder.hpp"

#include <algorithm>
#include <samebrot/error.hpp>

#include "machine/families.hpp"
#include "machine/flow.hpp"
#include "ptx/symbol.hpp"

namespace samebrot::machine {
namespace {

using Kind = ptx::Operand::Kind;

// A register without its part, which follows a dot for a vector and a '#' for 128 bits.
std::string_view register_name(std::string_view name) {
  return name.substr(0, name.find_first_of(".#"));
}

}  // namespace

std::optional<ptx::Space> space_named(const Opcode& opcode) {
  using enum ptx::Space;
  constexpr ptx::Space spaces[] = {shared, global, constant, local, param};
  const auto found = opcode.which({"shared", "global", "const", "local", "param"});
  return found ? std::optional(spaces[*found]) : std::nullopt;
}

Builder::Builder(KernelLayout& of, Routine& into) : layout(of), routine(into), names(into) {
  guard_ = always_ = constant(predicate, 1);
}

void Builder::begin(std::size_t index) {
  instruction_ = &routine.function->instructions[index];
  index_ = index;
  first_steps_.push_back(routine.steps.size());
  guard_ = always_;
  flip_ = 0;
  if (const auto& guard = instruction_->guard) {
    const auto value = find_register(guard->name);
    if (!value || values_[*value].type.bits != 1) fail(guard->name + " is no predicate");
    guard_ = *value;
    flip_ = guard->negated ? all_lanes : 0;
  }
}

void Builder::end() {
  for (const Widening& widening : widenings_) widen(widening);
  widenings_.clear();
}

void Builder::undo() {
  routine.steps.resize(first_steps_.back());
  widenings_.clear();
}

void Builder::finish() {
  first_steps_.push_back(routine.steps.size());
  index_ = first_steps_.size() - 1;
  guard_ = always_;
  flip_ = 0;
  leave_routine(*this);
  for (Step& step : routine.steps) {
    if (step.kind != Step::Kind::branch) continue;
    const std::size_t first = first_steps_.at(static_cast<std::size_t>(step.displacement));
    step.displacement = static_cast<std::int64_t>(first);
  }
  for (const auto& [atomic, value] : atomic_results_) {
    routine.atomics[atomic].result_is_read = is_read_[value];
  }
  place_values(routine, values_, order_steps(routine.steps, always_), always_);
}

const ptx::Operand& Builder::operand(std::size_t index) const {
  if (index >= operand_count()) fail("too few operands");
  return instruction_->operands[index];
}

std::vector<ptx::Operand> Builder::parts_of(const ptx::Operand& operand) const {
  if (operand.kind == Kind::vector || operand.kind == Kind::pair) return operand.items;
  const ptx::Variable* variable =
      operand.kind == Kind::name ? names.variable(instruction_->scope, operand.name) : nullptr;
  if (variable == nullptr || variable->space != ptx::Space::reg) return {operand};
  std::vector<ptx::Operand> parts;
  if (variable->type == "b128") {
    for (const char* half : {"#0", "#1"}) parts.emplace_back(operand).name += half;
  } else if (variable->elements == 2 || variable->elements == 4) {
    for (const char* part : {".x", ".y", ".z", ".w"}) parts.emplace_back(operand).name += part;
    parts.resize(variable->elements);
  } else {
    parts.push_back(operand);
  }
  return parts;
}

void Builder::fail(const std::string& problem) const {
  throw InputError(routine.module->origin + ":" + std::to_string(instruction_->ptx_line) + ": " +
                   instruction_->opcode + ": " + problem);
}

ValueIndex Builder::add_value(const Value& value) {
  values_.push_back(value);
  is_read_.push_back(false);
  return static_cast<ValueIndex>(values_.size() - 1);
}

ValueIndex Builder::constant(const Constant& value) {
  const auto [entry, is_new] =
      constants_.try_emplace({value.kind, value.type.bits, value.type.kind, value.bits});
  if (is_new) entry->second = add_value({value.type, value});
  return entry->second;
}

ValueIndex Builder::temporary(Type type) { return add_value({type, std::nullopt, true}); }

ValueIndex Builder::carry() {
  if (!carry_) carry_ = add_value({predicate, std::nullopt});
  return *carry_;
}

std::optional<ValueIndex> Builder::find_register(const std::string& name) {
  const ptx::Variable* variable = names.variable(instruction_->scope, register_name(name));
  if (variable == nullptr || variable->space != ptx::Space::reg) return std::nullopt;
  auto type = parse_type(variable->type);
  // A video instruction may pick bytes, as in %r1.b0.
  const bool picks_bytes = variable->elements == 1 && name.find('.') != std::string::npos;
  if (!type || picks_bytes) throw Unsupported{};
  if (type->bits == 128) type = b64;
  const auto [entry, is_new] = registers_[variable].try_emplace(name);
  if (is_new) entry->second = add_value({*type, std::nullopt});
  return entry->second;
}

ValueIndex Builder::fit(ValueIndex value, Type type) {
  const isa::Bank has = bank_of(values_[value].type), needs = bank_of(type);
  if (has == needs) return value;
  if (has == isa::Bank::predicate || needs == isa::Bank::predicate)
    fail("an operand's type is wrong");
  const ValueIndex fitted = temporary(type);
  compute(needs == isa::Bank::wide ? "cvt.u64.u32" : "cvt.u32.u64", {fitted}, {value});
  return fitted;
}

ValueIndex Builder::address_of(const ptx::Operand& operand, Type type) {
  const ptx::Variable* variable = names.variable(instruction_->scope, operand.name);
  if (variable == nullptr) {
    const Symbol* symbol = layout.linker.find(*routine.module, operand.name);
    if (symbol == nullptr && operand.name.starts_with('%')) throw Unsupported{operand.name};
    if (symbol == nullptr) fail(operand.name + " is not declared");
    if (symbol->function != nullptr) {
      return constant(type, layout.linker.address_of(*symbol->function));
    }
    variable = symbol->variable;
  }
  if (variable->space == ptx::Space::shared) {
    if (variable->linkage != ptx::Linkage::external) {
      return constant(type, layout.shared_address(*variable) + operand.bits);
    }
    layout.align_dynamic_shared(*variable);
    return constant({Constant::Kind::dynamic_shared, type, operand.bits});
  }
  if (names.has_slice(*variable)) {
    const std::uint64_t offset = names.slice_of(*variable).offset + operand.bits;
    if (names.is_kernel_parameter(*variable)) return constant(type, offset);
    const ValueIndex address = temporary(b64);
    compute("add.u64", {address}, {read_frame_start(*this), constant(b64, offset)});
    return fit(address, type);
  }
  const auto allocation = layout.linker.allocation_of(*variable);
  if (!allocation) {
    throw Unsupported{ptx::readable_name(variable->name) + (layout_of(*variable)
                                                                ? ", a variable with no PTX"
                                                                : ", a texture or surface")};
  }
  if (type.bits < 64) throw Unsupported{"a global or constant address of 32 bits"};
  if (variable->space == ptx::Space::constant) {
    layout.code.constant_variables.at(allocation->address).is_used = true;
  }
  return constant(type, allocation->address + operand.bits);
}

ValueIndex Builder::source(const ptx::Operand& operand, Type type) {
  if (operand.kind == Kind::integer || operand.kind == Kind::float32 ||
      operand.kind == Kind::float64) {
    return constant(type, literal_bits(operand, type));
  }
  if (operand.kind != Kind::name) fail("an operand is of the wrong kind");
  if (operand.name == "WARP_SZ") return constant(type, warp_size);
  std::optional<ValueIndex> value = find_register(operand.name);
  if (!value) value = read_special(*this, operand.name);
  if (!value) return address_of(operand, type);
  const ValueIndex fitted = fit(*value, type);
  if (operand.bits == 0 && !operand.negated) return fitted;
  if (operand.negated != (type.bits == 1)) fail("an operand's type is wrong");
  const ValueIndex changed = temporary(type);
  if (operand.negated) {
    compute("not.pred", {changed}, {fitted});
  } else {
    compute(type.bits == 64 ? "add.u64" : "add.u32", {changed},
            {fitted, constant(type, operand.bits)});
  }
  return changed;
}

ValueIndex Builder::result(const ptx::Operand& operand, Type type) {
  if (operand.kind == Kind::name && operand.name == "_") return temporary(type);
  const auto value = operand.kind == Kind::name ? find_register(operand.name) : std::nullopt;
  if (!value) fail("its result is no register");
  const Type held = values_[*value].type;
  if (held.bits <= type.bits && bank_of(held) == bank_of(type)) return *value;
  if (held.bits < type.bits || type.bits == 1) fail(operand.name + " cannot hold its result");
  return widenings_.emplace_back(Widening{temporary(type), *value, type}).from;
}

void Builder::widen(const Widening& widening) {
  const std::string sign = widening.type.kind == Type::Kind::signed_integer ? ".s" : ".u";
  const bool wide = values_[widening.to].type.bits == 64;
  ValueIndex narrow = widening.from;
  if (widening.type.bits < 32) {
    narrow = wide ? temporary(b32) : widening.to;
    compute("cvt" + sign + "32" + sign + std::to_string(widening.type.bits), {narrow},
            {widening.from});
  }
  if (wide) compute("cvt" + sign + "64" + sign + "32", {widening.to}, {narrow});
}

Place Builder::place(const ptx::Operand& operand, std::optional<ptx::Space> space) {
  if (operand.kind != Kind::address) fail("expected an address");
  Place found{0, static_cast<std::int64_t>(operand.bits)};
  bool of_kernel = routine.function->is_kernel;
  if (operand.name.empty()) {
    found.base = constant(b64, 0);
  } else if (const auto value = find_register(operand.name)) {
    found.wide = values_[*value].type.bits == 64;
    found.base = fit(*value, found.wide ? b64 : b32);
  } else {
    ptx::Operand name = operand;
    name.bits = 0;
    found.base = address_of(name, b64);
    const ptx::Variable* variable = names.variable(instruction_->scope, operand.name);
    if (variable == nullptr) variable = layout.linker.find(*routine.module, operand.name)->variable;
    if (variable == nullptr) fail(operand.name + " is no variable");
    space = variable->space;
    of_kernel = names.is_kernel_parameter(*variable);
  }
  if (space == ptx::Space::shared) {
    found.space = Space::shared;
  } else if (space == ptx::Space::local || space == ptx::Space::param) {
    found.space = space == ptx::Space::param && of_kernel ? Space::parameter : Space::local;
  } else if (space) {
    found.space = space == ptx::Space::constant ? Space::constant : Space::global;
  }
  return found;
}

ValueIndex Builder::address(const Place& place) {
  if (place.displacement == 0) return fit(place.base, b64);
  const Type type = place.wide ? b64 : b32;
  const ValueIndex sum = temporary(type);
  compute(place.wide ? "add.u64" : "add.u32", {sum},
          {place.base, constant(type, static_cast<std::uint64_t>(place.displacement))});
  return fit(sum, b64);
}

Step& Builder::add_step(Step::Kind kind, const Values& results, const Values& sources) {
  Step step;
  if (results.size() + sources.size() > step.at.size()) throw Unsupported{};
  step.kind = kind;
  step.results = static_cast<std::uint8_t>(results.size());
  step.operands = static_cast<std::uint8_t>(results.size() + sources.size());
  step.guard = guard_;
  step.flip = flip_;
  step.instruction = static_cast<std::uint32_t>(index_);
  std::ranges::copy(sources, std::ranges::copy(results, step.at.begin()).out);
  for (const ValueIndex value : sources) is_read_[value] = true;
  return routine.steps.emplace_back(step);
}

Step& Builder::act(Action action, const Values& results, const Values& sources,
                   std::uint32_t detail) {
  Step& step = add_step(Step::Kind::act, results, sources);
  step.act = action;
  step.detail = detail;
  return step;
}

void Builder::compute(const isa::Operation& operation, const Values& results,
                      const Values& sources) {
  Step& step = add_step(Step::Kind::compute, results, sources);
  step.compute = operation.run;
  step.detail = operation.detail;
}

void Builder::compute(std::string_view opcode, const Values& results, const Values& sources) {
  const auto operation = isa::find_operation(opcode, static_cast<unsigned>(results.size()),
                                             static_cast<unsigned>(sources.size()));
  if (!operation) throw Unsupported{};
  compute(*operation, results, sources);
}

void Builder::branch(const std::string& label, std::optional<ValueIndex> condition) {
  const ptx::Label* target = names.label(instruction_->scope, label);
  if (target == nullptr) fail("there is no label " + label);
  if (condition && guard_ != always_) throw Unsupported{};
  Step& step = add_step(Step::Kind::branch, {}, {});
  step.guard = condition.value_or(guard_);
  step.displacement = static_cast<std::int64_t>(target->instruction);
}

void Builder::watch_atomic_result(ValueIndex value) {
  atomic_results_.emplace_back(routine.atomics.size() - 1, value);
}

}  // namespace samebrot::machine
