// What the names in a kernel's functions stand for, and where their variables lie.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "machine/code.hpp"
#include "machine/linker.hpp"

namespace samebrot::machine {

/// What all the routines of one kernel share while they are decoded.
class KernelLayout {
 public:
  KernelLayout(const Linker& of, KernelCode& into) : linker(of), code(into) {}

  /// A function's routine, which is added to those still to be decoded if it is new.
  const Routine& routine_for(const Symbol& symbol);
  /// Only the variables that the kernel reaches take room in shared memory.
  std::uint32_t shared_address(const ptx::Variable& variable);
  void align_dynamic_shared(const ptx::Variable& variable);
  /// The end of the static part. Sets the start of the dynamic one.
  std::uint32_t close_shared();

  const Linker& linker;
  KernelCode& code;

 private:
  std::map<const ptx::Function*, const Routine*> routines_;
  std::map<const ptx::Variable*, std::uint32_t> shared_;
  std::uint64_t shared_end_ = reserved_shared_bytes, dynamic_alignment_ = 1;
};

/// The names that one function declares. Making it lays out the routine's local memory.
class Names {
 public:
  explicit Names(Routine& routine);

  /// Looks outward from a scope, as far as the function's parameters.
  [[nodiscard]] const ptx::Variable* variable(std::size_t scope, std::string_view name) const;
  [[nodiscard]] const ptx::Label* label(std::size_t scope, std::string_view name) const;
  /// Of a .local or .param variable.
  [[nodiscard]] bool has_slice(const ptx::Variable& variable) const {
    return slices_.contains(&variable);
  }
  [[nodiscard]] Slice slice_of(const ptx::Variable& variable) const {
    return slices_.at(&variable);
  }
  /// Those lie with the launch, and not in local memory.
  [[nodiscard]] bool is_kernel_parameter(const ptx::Variable& variable) const;

 private:
  struct Scope {
    std::unordered_map<std::string_view, const ptx::Variable*> plain, numbered;
    std::unordered_map<std::string_view, const ptx::Label*> labels;
  };

  Slice lay_out(const ptx::Variable& variable, std::uint64_t& end);
  void declare(Scope& scope, const ptx::Variable& variable);

  const Routine& routine_;
  std::vector<Scope> scopes_;
  std::unordered_map<const ptx::Variable*, Slice> slices_;
};

}  // namespace samebrot::machine
