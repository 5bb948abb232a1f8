#include "checks/barriers.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

#include "machine/block.hpp"

namespace samebrot::checks {
namespace {

using machine::Step;

bool leads_to(const machine::Routine& routine, const Step* from, const Step* to) {
  std::vector<bool> is_seen(routine.steps.size());
  std::vector<const Step*> reached{from};
  const auto reach = [&](const Step* step) {
    const auto index = static_cast<std::size_t>(step - routine.steps.data());
    if (index >= is_seen.size() || is_seen[index]) return;
    is_seen[index] = true;
    reached.push_back(step);
  };
  while (!reached.empty()) {
    const Step* step = reached.back();
    reached.pop_back();
    const bool jumps = step->kind == Step::Kind::branch || step->kind == Step::Kind::repeat;
    const bool is_last = step->instruction >= routine.function->instructions.size();
    const bool is_certain =
        step->is_added || is_last ||
        (step->ends_flow && !routine.function->instructions[step->instruction].guard);
    if (jumps) reach(step + step->displacement);
    if (!is_certain) reach(step + 1);
  }
  return is_seen[static_cast<std::size_t>(to - routine.steps.data())];
}

// `if (outside) { *out = 0; return; }` and a last `*out = value` may have become one store.
bool may_be_two_stores(const machine::Routine& routine, const Step& last) {
  const std::vector<ptx::Instruction>& all = routine.function->instructions;
  if (last.instruction >= all.size() || !all[last.instruction].opcode->is(ptx::Op::st))
    return false;
  const ptx::Operand& stored = all[last.instruction].operands[1];
  const std::string& value = (stored.items.empty() ? stored : stored.items.front()).name;
  const auto sets_value = [&](const ptx::Instruction& each) {
    return !each.operands.empty() && each.operands.front().name == value;
  };
  return !value.empty() && std::ranges::count_if(all, sets_value) > 1;
}

// One that states a count is for some of the warps.
bool is_for_whole_block(const WarpEvent& event) {
  constexpr unsigned count_operand = 3;
  const auto* counts = reinterpret_cast<const std::uint32_t*>(event.frame->registers() +
                                                              event.step->at[count_operand]);
  return counts[first_lane(event.lanes)] == 0;
}

// The barriers of cooperative groups may be met at several places, and __syncthreads at one.
bool must_be_one(const Site& site) {
  return site.opcode->has(ptx::Modifier::bar, ptx::Modifier::aligned);
}

constexpr const char* barrier_title = "barrier that only some threads reach";
constexpr const char* barrier_advice =
    "all threads of a block must reach the same __syncthreads(): move it out of the condition";

}  // namespace

void BarrierChecks::start_block() {
  for (Arrival& arrival : arrivals_) arrival.site = nullptr;
  exits_.clear();
  leaving_ = {};
}

void BarrierChecks::arrive(const machine::BarrierEvent& event) {
  Arrival& first = arrivals_[event.number];
  // Only in the kernel's own frame is the step its own.
  if ((first.site != nullptr && first.step == event.step) || !is_for_whole_block(event)) return;
  const Site& site = tally_.sites->at(event);
  if (first.site == nullptr) {
    first = {event, &site, event.step};
    for (const machine::Frame* frame = event.frame; frame->caller != nullptr; frame = frame->caller)
      first.step = frame->call;
  }
  if (first.site == &site || !must_be_one(site) || !must_be_one(*first.site) ||
      tally_.place(site) == tally_.place(*first.site))
    return;
  tally_.note({Hazard::barrier, &site, first.site}, event.block, std::popcount(event.lanes), [&] {
    const auto waiter = [](const WarpEvent& at) {
      return at.warp * warp_size + first_lane(at.lanes);
    };
    return Description{barrier_title,
                       name_thread(event, waiter(event), event.block) + " waits at " +
                           tally_.place(site) + ", while " +
                           name_thread(event, waiter(first.event)) + " waits at " +
                           tally_.place(*first.site),
                       barrier_advice};
  });
}

bool BarrierChecks::follows(const Step* barrier, const Site& site, const Step* last) {
  const auto [entry, is_new] = follows_.try_emplace({barrier, last});
  const machine::Routine& body = tally_.sites->code->routines.front();
  if (is_new) {
    entry->second = last != barrier && leads_to(body, barrier, last) &&
                    !leads_to(body, last, barrier) &&
                    !(may_be_two_stores(body, *last) && tally_.sites->may_follow_return(site));
  }
  return entry->second;
}

// A thread may return before a barrier, which then does not wait for it. It may not go round one.
void BarrierChecks::open(std::uint32_t number) {
  const Arrival& first = arrivals_[number];
  const Site* const site = std::exchange(arrivals_[number].site, nullptr);
  for (const Exit& exit : exits_) {
    if (site == nullptr || !follows(first.step, *site, exit.last)) continue;
    const WarpEvent& event = first.event;
    tally_.note({Hazard::barrier, site}, event.block, exit.count, [&] {
      return Description{
          barrier_title,
          name_thread(event, event.warp * warp_size + first_lane(event.lanes), event.block) +
              " waits at " + tally_.place(*site) + ", which " + name_thread(event, exit.thread) +
              " has gone round",
          barrier_advice};
    });
  }
}

void BarrierChecks::leave(const WarpEvent& event) {
  const Mask lanes = event.lanes & ~leaving_[event.warp];
  leaving_[event.warp] |= lanes;
  if (lanes == 0 || event.frame->caller != nullptr) return;
  const Step* last = event.step;
  // Lanes that no branch has brought to a plain exit have come from the step before.
  const ptx::Instruction& instruction = machine::instruction_of(*event.frame, *last);
  if (last->ends_flow && !instruction.guard && last != event.frame->routine->steps.data()) --last;
  auto exit = std::ranges::find(exits_, last, &Exit::last);
  if (exit == exits_.end())
    exit = exits_.insert(exit, {last, event.warp * warp_size + first_lane(lanes)});
  exit->count += static_cast<unsigned>(std::popcount(lanes));
}

void BarrierChecks::check_mask(const machine::BarrierEvent& event) {
  Mask common = all_lanes, outside = 0;
  for (unsigned lane = 0; lane < warp_size; ++lane) common &= event.members[lane];
  for_each_lane(event.lanes & ~common,
                [&](unsigned lane) { outside |= ~event.members[lane] & lane_bit(lane); });
  if (outside == 0) return;
  const Site& site = tally_.sites->at(event);
  tally_.note({Hazard::mask, &site}, event.block, std::popcount(outside), [&] {
    const unsigned lane = first_lane(outside);
    std::array<char, 9> mask{};
    std::to_chars(mask.data(), mask.data() + mask.size(), event.members[lane], 16);
    return Description{"caller outside its own mask",
                       name_thread(event, event.warp * warp_size + lane, event.block) +
                           " is lane " + std::to_string(lane) + ", and calls with the mask 0x" +
                           mask.data() + " at " + tally_.place(site),
                       "the mask must name every lane that makes the call"};
  });
}

}  // namespace samebrot::checks
