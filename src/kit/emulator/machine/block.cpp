#include "machine/block.hpp"

#include <algorithm>

#include "machine/reporter.hpp"

namespace samebrot::machine {
Block::Block(const Grid& of, Cluster& within, unsigned rank_in_cluster)
    : grid(of),
      code(*of.kernel.code),
      body(code.routines.front()),
      cluster(within),
      rank(rank_in_cluster),
      has_stack(body.local_bytes != 0 || code.allocates || !of.launch.frame_bytes.empty()),
      frames(code, of.launch, rank),
      shared(std::size_t{code.dynamic_shared_start} + of.launch.dynamic_shared_bytes),
      tiers(code.routines.size()) {
  const Extent& size = of.launch.block;
  const unsigned threads = size[0] * size[1] * size[2];
  warps.resize((threads + warp_size - 1) / warp_size);
  Extent thread{};
  for (unsigned count = 0; count < threads; ++count) {
    Warp& warp = warps[count / warp_size];
    const unsigned lane = count % warp_size;
    warp.block = this;
    warp.link.thread_index = warp.thread_index[0].data();
    warp.link.warp = &warp;
    warp.link.block_index = index.data();
    warp.index = count / warp_size;
    warp.lanes_in_block |= lane_bit(lane);
    for (unsigned axis = 0; axis < 3; ++axis) warp.thread_index[axis][lane] = thread[axis];
    for (unsigned axis = 0; axis < 3 && ++thread[axis] == size[axis]; ++axis) thread[axis] = 0;
  }
}

Block::~Block() {
  for (const Routine& routine : code.routines) tiers[routine.index].hand_in(routine);
}

void Block::make_room_for(const NativeCode& native) {
  windows.resize(code.transfers);
  heard.resize(std::max<std::size_t>(heard.size(), native.heard_words));
  loads.resize(heard.size() / 2);
  for (Warp& warp : warps) {
    warp.link.windows = windows.data();
    warp.link.heard = heard.data();
  }
}

void Block::forget_windows() {
  recent = {};
  std::ranges::fill(windows, OpenWindow{});
}

Extent index_of_block(const Grid& grid, std::uint64_t number) {
  const Extent shape = grid.launch.cluster.value_or(Extent{1, 1, 1});
  const Extent& size = grid.launch.grid;
  const unsigned each = grid.cluster_blocks;
  std::uint64_t rank = number % each;
  std::uint64_t cluster = grid.order.of_cluster(number / each, grid.clusters(), each);
  Extent index{};
  for (unsigned axis = 0; axis < 3; ++axis) {
    const std::uint32_t clusters = size[axis] / shape[axis];
    index[axis] = static_cast<std::uint32_t>(cluster % clusters * shape[axis] + rank % shape[axis]);
    cluster /= clusters;
    rank /= shape[axis];
  }
  return index;
}

void Block::start(std::uint64_t place_in_grid) {
  const bool is_next = starts++ != 0 && place_in_grid == number + 1 && grid.cluster_blocks == 1 &&
                       grid.order.is_own();
  number = place_in_grid;
  if (!is_next || ++index[0] == grid.launch.grid[0]) index = index_of_block(grid, number);
  // A GPU leaves here what another block wrote. That would depend on the number of host threads.
  std::fill(shared.begin() + shared_start(), shared.end(), std::byte{});
  for (Warp& warp : warps) warp.started = false;
  warps_alive = static_cast<unsigned>(warps.size());
  for_each_lane(std::exchange(barriers_in_use, 0), [&](unsigned used) { barriers[used] = {}; });
  clock = instructions = 0;
  reports_loads = grid.wants.reads;
  reports_stores = grid.wants.writes;
  tell(*this, &Wants::order,
       [&](KernelListener& listener) { listener.block_starts(number, index); });
}

bool Block::run_round() {
  is_followed = grid.wants.computations && grid.reporter->follows(*this);
  is_watched = is_followed || grid.wants.counts;
  if (!is_watched && grid.order.is_own()) {
    if (const NativeCode* native = tiers.front().code(*this, body))
      return run_round_natively(*this, *native);
  }
  bool any_ran = false;
  for (std::size_t turn = 0; turn < warps.size(); ++turn) {
    Warp& warp = warps[grid.order.at(turn, warps.size())];
    // As late as this, warps that meet no barrier all use one frame, which stays in the cache.
    if (!warp.started) warp.start();
    any_ran = warp.run() || any_ran;
  }
  return any_ran;
}

void Block::end() const {
  tell(*this, &Wants::counts,
       [&](KernelListener& listener) { listener.counted(number, instructions); });
  tell(*this, &Wants::order, [&](KernelListener& listener) { listener.block_ends(number); });
}

}  // namespace samebrot::machine
