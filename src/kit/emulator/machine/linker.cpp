#include "machine/linker.hpp"

#include <bit>
#include <cstring>
#include <samebrot/error.hpp>

#include "machine/types.hpp"
#include "ptx/symbol.hpp"

namespace samebrot::machine {
namespace {

ptx::Linkage linkage_of(const Symbol& symbol) {
  return symbol.variable != nullptr ? symbol.variable->linkage : symbol.function->linkage;
}

bool is_definition(const Symbol& symbol) {
  if (symbol.function != nullptr) return !symbol.function->scopes.empty();
  return symbol.variable->linkage != ptx::Linkage::external;
}

// Which of two symbols with one name counts.
int strength(const Symbol& symbol) {
  if (!is_definition(symbol)) return 0;
  return linkage_of(symbol) == ptx::Linkage::weak ? 1 : 2;
}

template <class Visit>
void for_each_variable(const ptx::Module& module, const Visit& visit) {
  for (const ptx::Variable& variable : module.variables) visit(variable);
  for (const ptx::Function& function : module.functions) {
    for (const ptx::Scope& scope : function.scopes) {
      for (const ptx::Variable& variable : scope.variables) visit(variable);
    }
  }
}

}  // namespace

Linker::Linker(Memory& memory, std::vector<ptx::Module> modules, const Linker* first)
    : memory_(memory), modules_(std::move(modules)), first_(first) {
  for (const ptx::Module& module : modules_) {
    if (module.address_bits != 64) throw InputError(module.origin + ": its addresses have 32 bits");
    name_symbols(module);
    for_each_variable(module, [&](const ptx::Variable& variable) { allocate(variable); });
  }
  for (const ptx::Module& module : modules_) {
    for_each_variable(module, [&](const ptx::Variable& variable) {
      for (const ptx::InitialValue& initial : variable.initial) note_pointer(module, initial.value);
      initialise(module, variable);
    });
    for (const ptx::Function& function : module.functions) {
      for (const ptx::Instruction& instruction : function.instructions) {
        if (instruction.opcode->is(Op::call)) continue;
        for (const ptx::Operand& operand : instruction.operands) note_pointer(module, operand);
      }
    }
  }
}

Linker::~Linker() {
  for (const auto& [variable, allocation] : allocations_) {
    if (!is_borrowed(*variable)) memory_.release(allocation.address);
  }
  for (const auto& [address, symbol] : pointed_at_) memory_.release(address);
}

void Linker::name_symbols(const ptx::Module& module) {
  Names& names = names_[&module];
  const auto enter = [](Names& table, std::string_view name, const Symbol& symbol) {
    const auto [entry, is_new] = table.try_emplace(name, symbol);
    if (!is_new && strength(symbol) > strength(entry->second)) entry->second = symbol;
  };
  const auto add = [&](std::string_view name, const Symbol& symbol) {
    enter(names, name, symbol);
    if (is_definition(symbol) && linkage_of(symbol) != ptx::Linkage::internal) {
      enter(exported_, name, symbol);
    }
  };
  for (const ptx::Variable& variable : module.variables) add(variable.name, {&module, &variable});
  for (const ptx::Function& function : module.functions) {
    add(function.name, {&module, nullptr, &function});
  }
  for (const ptx::Alias& alias : module.aliases) {
    if (names.contains(alias.target)) add(alias.name, Symbol(names.at(alias.target)));
  }
}

bool Linker::is_borrowed(const ptx::Variable& variable) const {
  return variable.managed && first_ != nullptr && first_->find_anywhere(variable.name) != nullptr;
}

void Linker::allocate(const ptx::Variable& variable) {
  const auto layout = layout_of(variable);
  const bool in_memory =
      variable.space == ptx::Space::global || variable.space == ptx::Space::constant;
  if (!layout || !in_memory || variable.linkage == ptx::Linkage::external) return;
  if (is_borrowed(variable)) {
    const Symbol* theirs = first_->find_anywhere(variable.name);
    allocations_[&variable] = first_->allocations_.at(theirs->variable);
    return;
  }
  const auto kind = variable.managed ? Allocation::Kind::managed : Allocation::Kind::variable;
  const Address address = memory_.allocate(layout->size, kind, variable.name, layout->alignment);
  if (address == 0) throw MachineError("no memory for " + ptx::readable_name(variable.name));
  allocations_[&variable] = {address, layout->size, kind, variable.name};
}

// An allocation of no bytes gives a function an address that nothing else has.
void Linker::note_pointer(const ptx::Module& module, const ptx::Operand& operand) {
  if (operand.kind != ptx::Operand::Kind::name || operand.name.starts_with('%')) return;
  const Symbol* symbol = find(module, operand.name);
  if (symbol == nullptr || symbol->function == nullptr || address_of(*symbol->function) != 0)
    return;
  const Address address = memory_.allocate(0, Allocation::Kind::variable, operand.name);
  if (address == 0) throw MachineError("no memory for " + ptx::readable_name(operand.name));
  pointed_at_[address] = *symbol;
  function_addresses_[symbol->function] = address;
}

Address Linker::address_of(const ptx::Module& module, const ptx::Variable& user,
                           const std::string& name) const {
  if (const Symbol* symbol = find(module, name)) {
    if (symbol->function != nullptr) return address_of(*symbol->function);
    if (const auto allocation = allocation_of(*symbol->variable)) return allocation->address;
  }
  throw InputError(module.origin + ":" + std::to_string(user.ptx_line) + ": " + user.name +
                   " points at " + name + ", which no module defines");
}

void Linker::initialise(const ptx::Module& module, const ptx::Variable& variable) {
  const auto allocation = allocation_of(variable);
  if (!allocation || is_borrowed(variable)) return;
  const Type type = ptx::type_named(variable.type);
  const std::size_t stride = width(type) / 8;
  if (variable.initial.size() > variable.elements) {
    throw InputError(module.origin + ": " + variable.name + " has too many initial values");
  }
  std::byte* element = memory_.bytes_at(allocation->address);
  for (const auto& [value, generic, mask] : variable.initial) {
    std::uint64_t bits = value.kind == ptx::Operand::Kind::name
                             ? address_of(module, variable, value.name) + value.bits
                             : literal_bits(value, type);
    if (mask != 0) bits = (bits & mask) >> std::countr_zero(mask);
    std::memcpy(element, &bits, std::min(stride, sizeof bits));
    element += stride;
  }
}

const Symbol* Linker::find(const ptx::Module& module, std::string_view name) const {
  const Names& names = names_.at(&module);
  const auto own = names.find(name);
  if (own == names.end()) return nullptr;
  if (is_definition(own->second) && linkage_of(own->second) == ptx::Linkage::internal) {
    return &own->second;
  }
  const auto exported = exported_.find(name);
  return exported == exported_.end() ? &own->second : &exported->second;
}

const Symbol* Linker::find_anywhere(std::string_view name) const {
  for (const ptx::Module& module : modules_) {
    const Symbol* symbol = find(module, name);
    if (symbol != nullptr && is_definition(*symbol)) return symbol;
  }
  return nullptr;
}

std::optional<Allocation> Linker::allocation_of(const ptx::Variable& variable) const {
  const auto entry = allocations_.find(&variable);
  if (entry == allocations_.end()) return std::nullopt;
  return entry->second;
}

std::vector<Allocation> Linker::constant_variables() const {
  std::vector<Allocation> found;
  for (const auto& [variable, allocation] : allocations_) {
    if (variable->space == ptx::Space::constant) found.push_back(allocation);
  }
  return found;
}

Address Linker::address_of(const ptx::Function& function) const {
  const auto entry = function_addresses_.find(&function);
  return entry == function_addresses_.end() ? 0 : entry->second;
}

}  // namespace samebrot::machine
