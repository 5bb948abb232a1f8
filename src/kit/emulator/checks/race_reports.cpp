// Puts a race among a launch's threads into words.
#include "checks/races.hpp"
#include "checks/tally.hpp"

namespace samebrot::checks {
namespace {

std::string deed_of(const Race::Party& party, bool is_past) {
  if (party.site.opcode->is(ptx::Op::wgmma))
    return std::string(is_past ? "began" : "begins") + " a wgmma";
  if (party.site.is_async) return std::string(is_past ? "began" : "begins") + " a copy";
  if (party.site.is_atomic) return is_past ? "made an atomic access" : "makes an atomic access";
  if (party.writes) return is_past ? "wrote" : "writes";
  return is_past ? "read" : "reads";
}

std::string advice_on(const Race& race, bool in_one_line, unsigned cluster_blocks) {
  const Race::Party &later = race.later, &earlier = race.earlier;
  if (earlier.is_in_flight) return "nothing has waited for that copy: wait for it first";
  if (earlier.site.has_barrier())
    return "this thread has not waited for that copy: wait at its barrier, or for a thread that "
           "has";
  if (later.site.has_barrier() && !race.is_too_narrow)
    return "nothing orders them: let the copy begin only after a barrier that follows that access";
  if (race.is_too_narrow)
    return "the scope of one leaves out the other's block: use the device's scope";
  const std::string between = in_one_line ? " between them" : " between the two lines";
  std::string cure =
      "use atomics, or a second launch, or pass a flag with __threadfence() on both sides";
  if (later.block == earlier.block) {
    cure = later.thread / warp_size == earlier.thread / warp_size && !in_one_line
               ? "put __syncwarp()" + between + ", or __syncthreads() if other warps take part"
               : "put __syncthreads()" + between;
    if (in_one_line) cure = "use an atomic, or " + cure;
  } else if (later.block / cluster_blocks == earlier.block / cluster_blocks) {
    cure = "use atomics, or put cluster.sync()" + between;
  }
  return "nothing orders them: " + cure;
}

}  // namespace

void note_race(Tally& tally, const AccessEvent& event, const Race& race) {
  const Race::Party &later = race.later, &earlier = race.earlier;
  tally.note({Hazard::race, &later.site, &earlier.site}, event.block, 1, [&] {
    const bool in_one_block = later.block == earlier.block;
    const std::string &here = tally.place(later.site), &there = tally.place(earlier.site);
    const std::string other = earlier.site.has_barrier() ? "a thread"
                              : !in_one_block ? name_thread(event, earlier.thread, earlier.block)
                              : later.thread == earlier.thread ? "it"
                                                               : name_thread(event, earlier.thread);
    return Description{"race on " + tally.name_memory(event, event.space, race.address),
                       name_thread(event, later.thread, later.block) + ' ' + deed_of(later, false) +
                           " at " + here + ", and " + other + ' ' + deed_of(earlier, true) +
                           " at " + there,
                       advice_on(race, here == there, event.state->block->grid.cluster_blocks)};
  });
}

}  // namespace samebrot::checks
