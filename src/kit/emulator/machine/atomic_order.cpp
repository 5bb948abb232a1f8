#include "machine/atomic_order.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "machine/position.hpp"

namespace samebrot::machine {

// Those of one integer kind do, if nothing reads their results.
bool atomics_commute(const KernelCode& code, bool counts_shared) {
  const Atomic* first = nullptr;
  for (const Routine& routine : code.routines) {
    for (const Atomic& atomic : routine.atomics) {
      if (atomic.space == Space::shared && !counts_shared) continue;
      if (first == nullptr) first = &atomic;
      const bool compares = atomic.rule == Atomic::Rule::min || atomic.rule == Atomic::Rule::max;
      if (atomic.result_is_read || atomic.rule >= Atomic::Rule::inc || atomic.rule != first->rule ||
          width(atomic.type) != width(first->type) ||
          (compares && is_signed(atomic.type) != is_signed(first->type))) {
        return false;
      }
    }
  }
  return true;
}

std::optional<OrderedAtomic> find_ordered_atomic(const KernelCode& code) {
  if (atomics_commute(code, true)) {
    if (code.malloc_place.empty()) return std::nullopt;
    return OrderedAtomic{"the malloc at " + code.malloc_place};
  }
  std::optional<OrderedAtomic> first;
  for (const Routine& routine : code.routines) {
    for (const Atomic& atomic : routine.atomics) {
      const bool may_round = atomic.rule >= Atomic::Rule::exchange;
      if (first && !may_round) continue;
      first = OrderedAtomic{position_of(routine, *atomic.instruction), may_round};
      if (may_round) return first;
    }
  }
  return first;
}

Order::Order(std::uint32_t number) : is_own_(number == 0) {
  if (is_own_) return;
  std::iota(places_.rbegin(), places_.rend(), std::uint8_t{0});
  if (number > 1) std::ranges::shuffle(places_, std::mt19937(number));
  std::ranges::copy_if(places_, lanes_.begin(),
                       [](std::uint8_t place) { return place < warp_size; });
}

// A short run takes the order that its things have in a whole one.
std::uint64_t Order::moved(std::uint64_t turn, std::uint64_t count) const {
  if (count == warp_size) return lanes_[turn];
  const std::uint64_t start = turn / reach * reach;
  std::uint64_t before = turn - start;
  return start + *std::ranges::find_if(places_, [&](std::uint8_t place) {
           return place < count - start && before-- == 0;
         });
}

}  // namespace samebrot::machine
