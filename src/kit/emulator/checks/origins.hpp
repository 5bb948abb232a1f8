// Which variable or parameter each address of a kernel is worked out from, as its PTX shows.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "machine/code.hpp"

namespace samebrot::checks {

/// A variable, one of a function's local arrays, or eight bytes of the kernel's parameters.
struct Root : machine::Placed {
  std::string name{};
  /// For a local array.
  const machine::Routine* routine = nullptr;
  /// As where a kernel has several extern __shared__ arrays.
  bool has_aliases = false;
};

struct Origin {
  /// Indices of roots, in order.
  std::vector<std::uint32_t> roots;
  /// Whether it may come from none of them, as a pointer that was loaded from memory does.
  bool may_be_rootless = false;
  /// Whether it may come from one and lead to another, as the difference of two does.
  bool is_wild = false;

  bool operator==(const Origin&) const = default;
  [[nodiscard]] bool is_sure() const { return !roots.empty() && !may_be_rootless && !is_wild; }
};

class Origins {
 public:
  explicit Origins(const machine::KernelCode& code);

  /// The one variable of this space that the instruction's address must lie in, or null.
  [[nodiscard]] const Root* variable_of(const machine::Routine& routine, std::size_t instruction,
                                        machine::Space space) const;

  std::vector<Root> roots;
  /// Those of all the addresses that may write to global memory.
  std::vector<Origin> of_writes;

 private:
  std::map<const ptx::Instruction*, Origin> of_accesses_;
};

}  // namespace samebrot::checks
