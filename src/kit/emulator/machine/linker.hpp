// Gives each module's names their meaning: variables get memory, and functions get addresses.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "machine/memory.hpp"
#include "ptx/syntax.hpp"

namespace samebrot::machine {

/// A name at a module's top level, which is a variable or a function.
struct Symbol {
  const ptx::Module* module = nullptr;
  const ptx::Variable* variable = nullptr;
  const ptx::Function* function = nullptr;
};

class Linker {
 public:
  Linker(Memory& memory, std::vector<ptx::Module> modules, const Linker* first);
  Linker(const Linker&) = delete;
  Linker& operator=(const Linker&) = delete;
  ~Linker();

  /// The definition that `module` means by this name, or else its declaration, or else null.
  [[nodiscard]] const Symbol* find(const ptx::Module& module, std::string_view name) const;
  /// The first definition in any module, or null.
  [[nodiscard]] const Symbol* find_anywhere(std::string_view name) const;

  /// Of a .global or .const variable that is defined.
  [[nodiscard]] std::optional<Allocation> allocation_of(const ptx::Variable& variable) const;
  [[nodiscard]] std::vector<Allocation> constant_variables() const;
  /// The functions that a pointer can reach, by their addresses.
  [[nodiscard]] const std::map<Address, Symbol>& pointed_at() const { return pointed_at_; }
  /// 0 unless the function is among those.
  [[nodiscard]] Address address_of(const ptx::Function& function) const;

 private:
  using Names = std::unordered_map<std::string_view, Symbol>;

  void name_symbols(const ptx::Module& module);
  [[nodiscard]] bool is_borrowed(const ptx::Variable& variable) const;
  void allocate(const ptx::Variable& variable);
  void note_pointer(const ptx::Module& module, const ptx::Operand& operand);
  void initialise(const ptx::Module& module, const ptx::Variable& variable);
  [[nodiscard]] Address address_of(const ptx::Module& module, const ptx::Variable& user,
                                   const std::string& name) const;

  Memory& memory_;
  std::vector<ptx::Module> modules_;
  const Linker* first_;
  std::map<const ptx::Module*, Names> names_;
  Names exported_;
  std::unordered_map<const ptx::Variable*, Allocation> allocations_;
  std::map<Address, Symbol> pointed_at_;
  std::unordered_map<const ptx::Function*, Address> function_addresses_;
};

}  // namespace samebrot::machine
