#include "machine/directives.hpp"

#include <algorithm>

namespace samebrot::machine {
namespace {

Extent extent_of(const std::vector<std::uint64_t>& values) {
  Extent extent{1, 1, 1};
  for (std::size_t axis = 0; axis < std::min(values.size(), extent.size()); ++axis) {
    extent[axis] = static_cast<std::uint32_t>(std::min<std::uint64_t>(values[axis], 1024));
  }
  return extent;
}

}  // namespace

const ptx::Tuning* find_unknown_directive(const ptx::Function& function) {
  // Those that read_directives() leaves guide only ptxas's use of registers.
  static constexpr std::string_view known[] = {
      "maxntid",        "reqntid",      "reqnctapercluster",   "explicitcluster",
      "maxclusterrank", "minnctapersm", "maxnctapersm",        "maxnreg",
      "noreturn",       "abi_preserve", "abi_preserve_control"};
  const auto unknown = std::ranges::find_if(function.tuning, [](const ptx::Tuning& tuning) {
    return std::ranges::find(known, tuning.name) == std::end(known);
  });
  return unknown == function.tuning.end() ? nullptr : &*unknown;
}

void read_directives(const ptx::Function& function, Kernel& kernel) {
  for (const auto& [name, values] : function.tuning) {
    const Extent extent = extent_of(values);
    if (name == "maxntid" || name == "reqntid") {
      kernel.max_threads = std::min(kernel.max_threads, extent[0] * extent[1] * extent[2]);
    }
    if (name == "reqntid") kernel.required_block = extent;
    if (name == "reqnctapercluster") kernel.required_cluster = extent;
    if (name == "explicitcluster") kernel.needs_cluster = true;
    if (name == "maxclusterrank") kernel.max_cluster_blocks = extent[0];
  }
}

}  // namespace samebrot::machine
