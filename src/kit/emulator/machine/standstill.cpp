#include "machine/standstill.hpp"

#include <bit>
#include <functional>
#include <string_view>

namespace samebrot::machine {
namespace {

// Adds to a hash all that decides what the block does next, apart from global memory.
std::size_t with_state_of(Block& block, std::size_t state) {
  const auto add_bytes = [&](const void* bytes, std::size_t size) {
    state = state * 0x100000001B3 +
            std::hash<std::string_view>{}({static_cast<const char*>(bytes), size});
  };
  const auto add = [&](const auto&... values) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression)
    (add_bytes(static_cast<const void*>(&values), sizeof values), ...);
  };
  add(block.clock);
  for (const Barrier& each : block.barriers)
    add(each.warps_arrived, each.threads_expected, each.waiting, each.trues, each.has_false);
  add_bytes(block.shared.data(), block.shared.size());
  for (Warp& warp : block.warps) {
    add(warp.idle_polls, warp.at_cluster_barrier);
    add_bytes(warp.local.at(0, LocalMemory::start), warp.local.stride() * warp_size);
    for (const Group& group : warp.groups) {
      add(group.step, group.lanes, group.wait);
      for (Frame* frame = group.frame; frame != nullptr; frame = frame->caller) {
        add(frame->call, frame->native);
        add_bytes(frame->packed.data(), frame->packed.size() * sizeof frame->packed[0]);
        add_bytes(frame->registers(), frame->routine->frame_bytes);
      }
    }
  }
  return state;
}

}  // namespace

// Brent's method: the state is kept at each power of two, so a circle of any length is found.
void Standstill::note(Cluster& cluster) {
  History& history = histories_[cluster.number];
  if (history.circles) return;
  std::size_t state = 0;
  for (Block& block : cluster.blocks) state = with_state_of(block, state);
  history.circles = history.stalls != 0 && state == history.state;
  if (history.circles) ++circling_;
  if (std::has_single_bit(++history.stalls)) history.state = state;
}

}  // namespace samebrot::machine
