#include "machine/atomic_order.hpp"

#include <algorithm>
#include <numeric>
#include <random>
#include <set>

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
  OrderedAtomic found;
  Positions positions;
  std::set<std::pair<const ptx::Module*, ptx::LineTable::Frame>> frames;
  std::set<std::string> places;
  const auto add_place = [&](const std::string& place) {
    if (places.insert(place).second) found.place += (found.place.empty() ? "" : "\n") + place;
  };
  const auto add = [&](const Routine& routine, const ptx::Instruction& instruction) {
    const auto index =
        static_cast<std::size_t>(&instruction - routine.function->instructions.data());
    if (frames.emplace(routine.module, instruction.frame).second)
      add_place(position_of(positions, {{&routine, index}}));
  };
  const bool commute = atomics_commute(code, true);
  for (const bool rounds : {true, false}) {
    for (const Routine& routine : code.routines) {
      for (const Atomic& atomic : routine.atomics) {
        if (commute || rounds != (atomic.rule >= Atomic::Rule::exchange)) continue;
        add(routine, *atomic.instruction);
        found.may_round = found.may_round || rounds;
      }
    }
  }
  for (const Routine& routine : code.routines) {
    for (const ptx::Instruction& instruction : routine.function->instructions) {
      const ptx::Opcode& opcode = *instruction.opcode;
      if (opcode.is(Op::st) && opcode.ordering != ptx::Ordering::weak) add(routine, instruction);
    }
  }
  if (!code.malloc_place.empty()) add_place(code.malloc_place);
  return places.empty() ? std::nullopt : std::optional(found);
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
