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
    if (!value || values_[*value].type != predicate) fail(guard->name + " is no predicate");
    guard_ = *value;
    flip_ = guard->negated ? all_lanes : 0;
  }
}

void Builder::bind() {
  using Notation = ptx::Parameter::Shape;
  const ptx::Opcode& opcode = *instruction_->opcode;
  if (opcode.signatures.empty() || opcode.is_sketch) throw Unsupported{};
  written_.clear();
  for (const ptx::Operand& operand : instruction_->operands) {
    if (operand.kind == Kind::pair) {
      written_.push_back(
          {&operand.items.front(), Notation::value, length_of(operand.items.front())});
      written_.push_back({&operand.items.back(), Notation::second_of_pair});
    } else if (operand.kind == Kind::address || operand.kind == Kind::list) {
      written_.push_back(
          {&operand, operand.kind == Kind::list ? Notation::list : Notation::address});
    } else {
      const ptx::Operand& bare = operand.items.size() == 1 ? operand.items.front() : operand;
      written_.push_back({&bare, Notation::value, length_of(bare)});
    }
  }
  const auto fits = [](const ptx::Parameter& parameter, const Written& written) {
    return parameter.shape == written.shape &&
           (parameter.length == written.length || parameter.length == 0);
  };
  for (const ptx::Signature& each : opcode.signatures) {
    signature_ = &each;
    if (std::ranges::equal(each, written_, fits)) return;
  }
  const auto needs_more = [&](const ptx::Signature& each) { return each.size() > written_.size(); };
  if (std::ranges::all_of(opcode.signatures, needs_more)) fail("too few operands");
  throw Unsupported{};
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
  const std::vector<std::size_t> starts = order_steps(routine.steps, always_);
  if (routine.function->is_kernel) mark_ways_out(routine.steps, always_);
  place_values(routine, values_, starts, always_);
}

bool Builder::has(std::string_view name) const {
  return std::ranges::count(*signature_, name, &ptx::Parameter::name) != 0;
}

std::size_t Builder::position_of(std::string_view name) const {
  const auto found = std::ranges::find(*signature_, name, &ptx::Parameter::name);
  if (found == signature_->end()) fail("its row has no operand " + std::string(name));
  return static_cast<std::size_t>(found - signature_->begin());
}

const ptx::Operand& Builder::operand(std::string_view name) const {
  return *written_[position_of(name)].operand;
}

const ptx::Variable* Builder::register_of(const ptx::Operand& operand) const {
  const ptx::Variable* variable =
      operand.kind == Kind::name ? names.variable(instruction_->scope, operand.name) : nullptr;
  return variable != nullptr && variable->space == ptx::Space::reg ? variable : nullptr;
}

std::size_t Builder::length_of(const ptx::Operand& operand) const {
  if (operand.kind == Kind::vector) return operand.items.size();
  const ptx::Variable* variable = register_of(operand);
  if (variable == nullptr) return 1;
  if (variable->type == "b128") return 2;
  return variable->elements == 2 || variable->elements == 4 ? variable->elements : 1;
}

ptx::Operand Builder::part_of(const ptx::Operand& operand, std::size_t part) const {
  if (operand.kind == Kind::vector) return operand.items[part];
  ptx::Operand named = operand;
  named.name += register_of(operand)->type == "b128" ? '#' : '.';
  named.name += "xyzw"[part];
  return named;
}

void Builder::fail(const std::string& problem) const {
  throw InputError(routine.module->origin + ":" + std::to_string(instruction_->ptx_line) + ": " +
                   instruction_->opcode->text + ": " + problem);
}

ValueIndex Builder::add_value(const Value& value) {
  values_.push_back(value);
  is_read_.push_back(false);
  return static_cast<ValueIndex>(values_.size() - 1);
}

ValueIndex Builder::constant(const Constant& value) {
  const auto [entry, is_new] =
      constants_.try_emplace({value.kind, width(value.type), is_signed(value.type), value.bits});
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
  Type type = ptx::type_named(variable->type);
  // A video instruction may pick bytes, as in %r1.b0.
  const bool picks_bytes = variable->elements == 1 && name.find('.') != std::string::npos;
  if (type == Type::none || picks_bytes) throw Unsupported{};
  if (type == Type::b128) type = b64;
  const auto [entry, is_new] = registers_[variable].try_emplace(name);
  if (is_new) entry->second = add_value({type, std::nullopt});
  return entry->second;
}

ValueIndex Builder::fit(ValueIndex value, Type type) {
  const isa::Bank has = bank_of(values_[value].type), needs = bank_of(type);
  if (has == needs) return value;
  if (has == isa::Bank::predicate || needs == isa::Bank::predicate)
    fail("an operand's type is wrong");
  const ValueIndex fitted = temporary(type);
  const bool widens = needs == isa::Bank::wide;
  compute({Op::cvt, {widens ? Type::u64 : Type::u32, widens ? Type::u32 : Type::u64}}, {fitted},
          {value});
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
    Placed& placed = routine.variables[operand.name] = {Space::shared};
    placed.is_dynamic = variable->linkage == ptx::Linkage::external;
    if (!placed.is_dynamic) {
      placed.first = layout.shared_address(*variable);
      placed.size = layout_of(*variable).value_or(Layout{}).size;
      return constant({Constant::Kind::shared, type, placed.first + operand.bits});
    }
    layout.align_dynamic_shared(*variable);
    return constant({Constant::Kind::dynamic_shared, type, operand.bits});
  }
  if (names.has_slice(*variable)) {
    const Slice slice = names.slice_of(*variable);
    if (variable->space == ptx::Space::local)
      routine.variables[operand.name] = {Space::local, slice.offset, slice.size};
    const std::uint64_t offset = slice.offset + operand.bits;
    if (names.is_kernel_parameter(*variable)) return constant(type, offset);
    const ValueIndex address = temporary(b64);
    compute({Op::add, {Type::u64}}, {address}, {read_frame_start(*this), constant(b64, offset)});
    return fit(address, type);
  }
  const auto allocation = layout.linker.allocation_of(*variable);
  if (!allocation) {
    throw Unsupported{
        ptx::readable_name(variable->name) +
        (layout_of(*variable) ? ", a variable with no PTX" : ", a texture or surface reference")};
  }
  if (width(type) < 64) throw Unsupported{"a global or constant address of 32 bits"};
  if (variable->space == ptx::Space::constant) {
    layout.code.constant_variables.at(allocation->address).is_used = true;
  }
  routine.variables[operand.name] = {Space::global, allocation->address, allocation->size};
  return constant(type, allocation->address + operand.bits);
}

ValueIndex Builder::value(std::string_view name, std::optional<Type> type) {
  const std::size_t position = position_of(name);
  return use(*written_[position].operand, signature()[position], type);
}

Values Builder::values(std::string_view name, std::optional<Type> type) {
  if (!has(name)) return {};
  const std::size_t position = position_of(name);
  const auto& [whole, shape, length] = written_[position];
  if (length == 1) return {value(name, type)};
  Values parts;
  for (std::size_t part = 0; part < length; ++part) {
    parts.push_back(use(part_of(*whole, part), signature()[position], type));
  }
  return parts;
}

Values Builder::coordinates(std::string_view name) {
  const std::vector<ptx::Operand>& items = operand(name).items;
  if (items.size() != 1) throw Unsupported{};
  const std::size_t length = length_of(items.front());
  if (length == 1 && items.front().kind != Kind::vector) return {read(items.front(), b32)};
  Values parts;
  for (std::size_t part = 0; part < length; ++part)
    parts.push_back(read(part_of(items.front(), part), b32));
  return parts;
}

ValueIndex Builder::use(const ptx::Operand& operand, const ptx::Parameter& as,
                        std::optional<Type> type) {
  return as.is_result ? write(operand, type.value_or(as.type))
                      : read(operand, type.value_or(as.type));
}

ValueIndex Builder::read(const ptx::Operand& operand, Type type) {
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
  if (operand.negated != (width(type) == 1)) fail("an operand's type is wrong");
  const ValueIndex changed = temporary(type);
  if (operand.negated) {
    compute({Op::bit_not, {predicate}}, {changed}, {fitted});
  } else {
    compute({Op::add, {width(type) == 64 ? Type::u64 : Type::u32}}, {changed},
            {fitted, constant(type, operand.bits)});
  }
  return changed;
}

ValueIndex Builder::write(const ptx::Operand& operand, Type type) {
  if (operand.kind == Kind::name && operand.name == "_") return temporary(type);
  const auto value = operand.kind == Kind::name ? find_register(operand.name) : std::nullopt;
  if (!value) fail("its result is no register");
  const Type held = values_[*value].type;
  if (width(held) <= width(type) && bank_of(held) == bank_of(type)) return *value;
  if (width(held) < width(type) || width(type) == 1) fail(operand.name + " cannot hold its result");
  return widenings_.emplace_back(Widening{temporary(type), *value, type}).from;
}

void Builder::widen(const Widening& widening) {
  const auto extend = [&](ValueIndex to, unsigned bits, ValueIndex from, unsigned from_bits) {
    const auto kind = is_signed(widening.type) ? ptx::TypeFacts::Kind::signed_integer
                                               : ptx::TypeFacts::Kind::unsigned_integer;
    compute({Op::cvt, {type_of(kind, bits), type_of(kind, from_bits)}}, {to}, {from});
  };
  const bool wide = width(values_[widening.to].type) == 64;
  ValueIndex narrow = widening.from;
  if (width(widening.type) < 32) {
    narrow = wide ? temporary(b32) : widening.to;
    extend(narrow, 32, widening.from, width(widening.type));
  }
  if (wide) extend(widening.to, 64, narrow, 32);
}

Place Builder::place(std::string_view name, std::optional<ptx::Space> space) {
  const ptx::Operand& operand = this->operand(name);
  if (!space) space = instruction_->opcode->space;
  Place found{0, static_cast<std::int64_t>(operand.bits)};
  bool of_kernel = routine.function->is_kernel;
  if (operand.name.empty()) {
    found.base = constant(b64, 0);
  } else if (const auto value = find_register(operand.name)) {
    found.wide = width(values_[*value].type) == 64;
    found.base = fit(*value, found.wide ? b64 : b32);
  } else {
    ptx::Operand bare = operand;
    bare.bits = 0;
    found.base = address_of(bare, b64);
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
  compute({Op::add, {place.wide ? Type::u64 : Type::u32}}, {sum},
          {place.base, constant(type, static_cast<std::uint64_t>(place.displacement))});
  return fit(sum, b64);
}

Step& Builder::add_step(Step::Kind kind, const Values& results, const Values& sources) {
  Step step;
  const std::size_t count = results.size() + sources.size();
  // A kernel sees no operands but Step::at.
  if (count > UINT8_MAX || (are_long(count) && kind != Step::Kind::act)) throw Unsupported{};
  step.kind = kind;
  step.results = static_cast<std::uint8_t>(results.size());
  step.operands = static_cast<std::uint8_t>(count);
  step.guard = guard_;
  step.flip = flip_;
  step.instruction = index_ & 0x1FFF'FFFFU;
  if (are_long(count)) {
    step.at[0] = static_cast<std::int32_t>(routine.long_operands.size());
    routine.long_operands.resize(routine.long_operands.size() + count);
  }
  std::ranges::copy(sources, std::ranges::copy(results, operands_of(routine, step).begin()).out);
  for (const ValueIndex value : sources) is_read_[value] = true;
  return routine.steps.emplace_back(step);
}

Step& Builder::act(Action action, const Values& results, const Values& sources,
                   isa::Detail detail) {
  Step& step = add_step(Step::Kind::act, results, sources);
  step.act = action;
  step.detail = detail;
  return step;
}

Step& Builder::act_in_order(Action action, const Values& results, const Values& sources,
                            isa::Detail detail) {
  Step& step = act(action, results, sources, detail);
  step.is_main = 1;
  step.ordering = instruction_->opcode->ordering;
  step.scope = instruction_->opcode->scope;
  return step;
}

void Builder::compute(const ptx::Opcode& opcode, const isa::Operation& operation,
                      const Values& results, const Values& sources) {
  Step& step = add_step(Step::Kind::compute, results, sources);
  step.compute = operation.run;
  step.detail = operation.detail;
  step.displacement = std::ssize(routine.computations);
  auto& widths = routine.computations.emplace_back(Computation{&opcode}).widths;
  // The operation's lists leave out the carry flag.
  widths.fill(1);
  const auto bits_of = [](Type type) { return static_cast<std::uint8_t>(width(type)); };
  std::ranges::transform(operation.results, widths.begin(), bits_of);
  std::ranges::transform(operation.sources, widths.begin() + step.results, bits_of);
}

void Builder::compute(const ptx::Mnemonic& mnemonic, const Values& results, const Values& sources) {
  const ptx::Opcode& opcode = ptx::opcode_of(mnemonic);
  const auto operation = isa::find_operation(opcode, static_cast<unsigned>(results.size()),
                                             static_cast<unsigned>(sources.size()));
  if (!operation) throw Unsupported{};
  compute(opcode, *operation, results, sources);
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
