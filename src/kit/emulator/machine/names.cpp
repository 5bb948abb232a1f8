#include "machine/names.hpp"

#include <algorithm>
#include <samebrot/error.hpp>

namespace samebrot::machine {
namespace {

// Far above what any GPU has, and low enough for offsets of 32 bits.
constexpr std::uint64_t largest_space = std::uint64_t{16} << 20;

Slice append(const ptx::Variable& variable, std::uint64_t& end) {
  const Layout layout = layout_of(variable).value_or(Layout{});
  const std::uint64_t offset = round_up(end, layout.alignment);
  end = offset + layout.size;
  if (end > largest_space)
    throw InputError("no GPU has room for the PTX variable " + variable.name);
  return {static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(layout.size)};
}

}  // namespace

const Routine& KernelLayout::routine_for(const Symbol& symbol) {
  const auto [entry, is_new] = routines_.try_emplace(symbol.function);
  if (is_new) {
    Routine& routine = code.routines.emplace_back();
    routine.module = symbol.module;
    routine.function = symbol.function;
    routine.index = code.routines.size() - 1;
    entry->second = &routine;
  }
  return *entry->second;
}

std::uint32_t KernelLayout::shared_address(const ptx::Variable& variable) {
  const auto [entry, is_new] = shared_.try_emplace(&variable);
  if (is_new) entry->second = append(variable, shared_end_).offset;
  return entry->second;
}

void KernelLayout::align_dynamic_shared(const ptx::Variable& variable) {
  const auto alignment = std::clamp<std::uint64_t>(variable.alignment, 16, largest_space);
  dynamic_alignment_ = std::max(dynamic_alignment_, alignment);
}

std::uint32_t KernelLayout::close_shared() {
  code.dynamic_shared_start = static_cast<std::uint32_t>(round_up(shared_end_, dynamic_alignment_));
  return static_cast<std::uint32_t>(shared_end_);
}

Names::Names(Routine& routine) : routine_(routine), scopes_(routine.function->scopes.size()) {
  const ptx::Function& function = *routine.function;
  std::uint64_t end = 0;
  for (const ptx::Variable& variable : function.results) {
    declare(scopes_.front(), variable);
    routine.results.push_back(lay_out(variable, end));
  }
  for (const ptx::Variable& variable : function.parameters) {
    declare(scopes_.front(), variable);
    routine.parameters.push_back(lay_out(variable, end));
  }
  if (function.is_kernel) end = 0;

  // The arguments of one call take the place of those of the last.
  std::vector<std::uint64_t> ends(scopes_.size(), end);
  for (std::size_t index = 0; index < scopes_.size(); ++index) {
    const ptx::Scope& scope = function.scopes[index];
    ends[index] = ends[scope.parent];
    for (const ptx::Label& label : scope.labels) scopes_[index].labels[label.name] = &label;
    for (const ptx::Variable& variable : scope.variables) {
      declare(scopes_[index], variable);
      if (variable.space == ptx::Space::param) lay_out(variable, ends[index]);
    }
  }
  // Arrays come last, so that an overrun leaves the frame and is caught.
  end = std::ranges::max(ends);
  routine.arrays_start = static_cast<std::uint32_t>(end);
  for (const ptx::Scope& scope : function.scopes) {
    for (const ptx::Variable& variable : scope.variables) {
      if (variable.space == ptx::Space::local) lay_out(variable, end);
    }
  }
  routine.local_bytes = static_cast<std::uint32_t>(end);
}

void Names::declare(Scope& scope, const ptx::Variable& variable) {
  (variable.numbered ? scope.numbered : scope.plain)[variable.name] = &variable;
}

Slice Names::lay_out(const ptx::Variable& variable, std::uint64_t& end) {
  return slices_[&variable] = append(variable, end);
}

const ptx::Variable* Names::variable(std::size_t scope, std::string_view name) const {
  const std::size_t digits = name.find_last_not_of("0123456789") + 1;
  for (;; scope = routine_.function->scopes[scope].parent) {
    const Scope& names = scopes_[scope];
    if (const auto found = names.plain.find(name); found != names.plain.end()) return found->second;
    for (std::size_t cut = digits; cut < name.size(); ++cut) {
      const auto found = names.numbered.find(name.substr(0, cut));
      if (found != names.numbered.end() &&
          ptx::parse_number(name.substr(cut)) < found->second->numbered) {
        return found->second;
      }
    }
    if (scope == 0) return nullptr;
  }
}

const ptx::Label* Names::label(std::size_t scope, std::string_view name) const {
  for (;; scope = routine_.function->scopes[scope].parent) {
    const auto found = scopes_[scope].labels.find(name);
    if (found != scopes_[scope].labels.end()) return found->second;
    if (scope == 0) return nullptr;
  }
}

bool Names::is_kernel_parameter(const ptx::Variable& variable) const {
  const auto is_it = [&](const ptx::Variable& parameter) { return &parameter == &variable; };
  return routine_.function->is_kernel && std::ranges::any_of(routine_.function->parameters, is_it);
}

}  // namespace samebrot::machine
