#include "checks/idioms.hpp"

#include <algorithm>
#include <initializer_list>
#include <string_view>

namespace samebrot::checks {
namespace {

using ptx::Modifier, ptx::Op;

// As a template's name is mangled.
bool is_named(const KernelSites& kernel, std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(names,
                             [&](auto name) { return kernel.symbol.find(name) != name.npos; });
}

// A plain load that only feeds a compare-and-swap may well be stale, since the swap tests it.
bool is_guess(const Site& load, const Site& swap) { return load.guesses && swap.is_strong(); }

// An atomic of one or two bytes is a load and a swap of the word, which leave the rest as it is.
bool may_be_beside(const KernelSites& kernel, const Site& whole, const Site& part) {
  const bool swaps = whole.opcode->has(Modifier::cas) || whole.guesses ||
                     (kernel.has_swap && whole.is_strong() && whole.opcode->is(Op::ld));
  return swaps && whole.size == 4 && part.size < 4 && part.opcode->is(Op::ld, Op::st);
}

// When Thrust and CUB compact in place, a block tells that it has read its tile with no fence.
bool compacts_in_place(const KernelSites& kernel, const Site& earlier) {
  return earlier.opcode->is(Op::ld) &&
         is_named(kernel, {"23DeviceSelectSweepKernelI", "28DeviceUniqueByKeySweepKernelI",
                           "11UniqueAgentI", "16UniqueByKeyAgentI", "11CopyIfAgentI"});
}

// CUB's search for runs sends what it drops to one spare place.
bool drops_runs(const KernelSites& kernel, const Site& here, const Site& there) {
  return here.opcode->is(Op::st) && there.opcode->is(Op::st) &&
         here.opcode->space == ptx::Space::shared && is_named(kernel, {"20DeviceRleSweepKernelI"});
}

}  // namespace

bool is_harmless(const KernelSites& kernel, const Tally::Key& found) {
  const Site& here = *found.here;
  if (found.hazard == Hazard::race) {
    const Site& there = *found.there;
    return is_guess(here, there) || is_guess(there, here) || may_be_beside(kernel, here, there) ||
           may_be_beside(kernel, there, here) || compacts_in_place(kernel, there) ||
           drops_runs(kernel, here, there);
  }
  if (found.hazard != Hazard::unwritten) return false;
  // A kernel that both sets and clears bits may give each its value.
  if (here.is_atomic && here.opcode->has(Modifier::or_) && kernel.has_atomic_and) return true;
  // Thrust's set operations compare keys beyond their last, and drop the result.
  return is_named(kernel, {"10SetOpAgentI"});
}

}  // namespace samebrot::checks
