// The special registers, such as %tid.x, as an H100 has them.
#include <algorithm>
#include <array>

#include "machine/block.hpp"
#include "machine/families.hpp"
#include "machine/position.hpp"

namespace samebrot::machine {
namespace {

constexpr unsigned warps_in_a_multiprocessor = 64, shared_granule = 128;
// Time passes only when it is read, so a kernel that waits for the clock ends soon.
constexpr std::uint64_t tick = 1024, other_tick = 262'147;

using Lanes = std::array<std::uint32_t, warp_size>;

template <class Value>
void write_lanes(Value* to, Mask lanes, const std::array<Value, warp_size>& values) {
  if (lanes == all_lanes) {
    std::ranges::copy(values, to);
  } else {
    for_each_lane(lanes, [&](unsigned lane) { to[lane] = values[lane]; });
  }
}

// `detail` is the axis, where there is one.
template <auto read>
bool same_for_all(Warp& warp, const Step& step, Mask lanes) {
  using Value = decltype(read(warp, 0));
  std::array<Value, warp_size> values;
  values.fill(read(warp, static_cast<unsigned>(step.detail)));
  write_lanes(warp.operand<Value>(step, 0), lanes, values);
  return true;
}

template <std::uint32_t (*read)(unsigned lane)>
bool by_lane(Warp& warp, const Step& step, Mask lanes) {
  static constexpr Lanes values = [] {
    Lanes table{};
    for (unsigned lane = 0; lane < warp_size; ++lane) table[lane] = read(lane);
    return table;
  }();
  write_lanes(warp.operand<std::uint32_t>(step, 0), lanes, values);
  return true;
}

bool thread_index(Warp& warp, const Step& step, Mask lanes) {
  write_lanes(warp.operand<std::uint32_t>(step, 0), lanes, warp.thread_index[step.detail]);
  return true;
}

constexpr std::uint32_t lane_number(unsigned lane) { return lane; }
constexpr Mask lanes_below(unsigned lane) { return lane_bit(lane) - 1; }
constexpr Mask lanes_up_to(unsigned lane) { return lanes_below(lane) | lane_bit(lane); }
constexpr Mask lanes_above(unsigned lane) { return ~lanes_up_to(lane); }
constexpr Mask lanes_from(unsigned lane) { return ~lanes_below(lane); }

std::uint32_t block_index(Warp& warp, unsigned axis) { return warp.block->index[axis]; }
std::uint64_t grid_number(Warp& warp, unsigned) { return warp.block->grid.launch.number; }
bool has_other_schedule(const Warp& warp) { return warp.block->grid.launch.has_other_schedule; }
std::uint32_t warp_number(Warp& warp, unsigned) {
  return warp.index + (has_other_schedule(warp) ? 1 : 0);
}
std::uint32_t multiprocessor(Warp& warp, unsigned) {
  const std::uint64_t block = warp.block->number;
  const std::uint64_t place =
      has_other_schedule(warp) ? multiprocessors - 1 - block / 2 % multiprocessors : block;
  return static_cast<std::uint32_t>(place % multiprocessors);
}
std::uint32_t dynamic_shared(Warp& warp, unsigned) {
  return warp.block->grid.launch.dynamic_shared_bytes;
}
std::uint32_t total_shared(Warp& warp, unsigned) {
  return static_cast<std::uint32_t>(round_up(warp.block->shared.size(), shared_granule)) -
         reserved_shared_bytes;
}
std::uint32_t aggregate_shared(Warp& warp, unsigned) {
  return static_cast<std::uint32_t>(warp.block->shared.size());
}
std::uint32_t workspace_high(Warp& warp, unsigned) {
  return static_cast<std::uint32_t>(warp.block->grid.workspace >> 32);
}
std::uint32_t workspace_low(Warp& warp, unsigned) {
  return static_cast<std::uint32_t>(warp.block->grid.workspace);
}
// In the other schedule no two blocks start together, and the first reading is odd.
std::uint64_t time_in(const Warp& warp) {
  const Block& block = *warp.block;
  if (!has_other_schedule(warp)) return block.clock;
  return block.clock + (block.grid.launch.number + 1) * 0x1'2345'6780 + block.number * 0x1'2340;
}
std::uint64_t clock(Warp& warp, unsigned) {
  warp.note_poll();
  warp.block->clock += has_other_schedule(warp) ? other_tick : tick;
  return time_in(warp);
}
std::uint32_t clock_high(Warp& warp, unsigned) {
  return static_cast<std::uint32_t>(time_in(warp) >> 32);
}
std::uint64_t frame_start(Warp& warp, unsigned) { return warp.frame->local_start; }

// Unless a launch has clusters, every block is one of its own.
std::uint32_t cluster_size(Warp& warp, unsigned axis) {
  return warp.block->grid.launch.cluster.value_or(Extent{1, 1, 1})[axis];
}
std::uint32_t cluster_index(Warp& warp, unsigned axis) {
  return block_index(warp, axis) / cluster_size(warp, axis);
}
std::uint32_t clusters(Warp& warp, unsigned axis) {
  return warp.block->grid.launch.grid[axis] / cluster_size(warp, axis);
}
std::uint32_t index_in_cluster(Warp& warp, unsigned axis) {
  return block_index(warp, axis) % cluster_size(warp, axis);
}
std::uint32_t rank_in_cluster(Warp& warp, unsigned) { return warp.block->rank; }
std::uint32_t blocks_in_cluster(Warp& warp, unsigned) { return warp.block->grid.cluster_blocks; }
bool has_clusters(Warp& warp, const Step& step, Mask lanes) {
  set_lanes(*warp.operand<Mask>(step, 0), lanes, warp.block->grid.launch.cluster ? all_lanes : 0);
  return true;
}

struct Special {
  std::string_view name;
  /// Null for one that is always `value`.
  Action read = nullptr;
  std::uint32_t value = 0;
  Type type = b32;
};

constexpr Special specials[] = {{"%tid", thread_index},
                                {"%ctaid", same_for_all<block_index>},
                                {"%gridid", same_for_all<grid_number>, 0, b64},
                                {"%laneid", by_lane<lane_number>},
                                {"%warpid", same_for_all<warp_number>},
                                {"%nwarpid", nullptr, warps_in_a_multiprocessor},
                                {"%smid", same_for_all<multiprocessor>},
                                {"%nsmid", nullptr, multiprocessors},
                                {"%lanemask_eq", by_lane<lane_bit>},
                                {"%lanemask_lt", by_lane<lanes_below>},
                                {"%lanemask_le", by_lane<lanes_up_to>},
                                {"%lanemask_gt", by_lane<lanes_above>},
                                {"%lanemask_ge", by_lane<lanes_from>},
                                {"%clock", same_for_all<clock>, 0, b64},
                                {"%clock64", same_for_all<clock>, 0, b64},
                                {"%clock_hi", same_for_all<clock_high>},
                                {"%globaltimer", same_for_all<clock>, 0, b64},
                                {"%globaltimer_lo", same_for_all<clock>, 0, b64},
                                {"%globaltimer_hi", same_for_all<clock_high>},
                                {"%dynamic_smem_size", same_for_all<dynamic_shared>},
                                {"%total_smem_size", same_for_all<total_shared>},
                                {"%aggr_smem_size", same_for_all<aggregate_shared>},
                                {"%reserved_smem_offset_1", nullptr, reserved_shared_start},
                                {"%envreg1", same_for_all<workspace_high>},
                                {"%envreg2", same_for_all<workspace_low>},
                                {"%is_explicit_cluster", has_clusters, 0, predicate},
                                {"%clusterid", same_for_all<cluster_index>},
                                {"%nclusterid", same_for_all<clusters>},
                                {"%cluster_ctaid", same_for_all<index_in_cluster>},
                                {"%cluster_nctaid", same_for_all<cluster_size>},
                                {"%cluster_ctarank", same_for_all<rank_in_cluster>},
                                {"%cluster_nctarank", same_for_all<blocks_in_cluster>}};

bool shows_schedule(std::string_view name) {
  return name.starts_with("%clock") || name.starts_with("%globaltimer") || name == "%smid" ||
         name == "%warpid";
}

}  // namespace

std::optional<ValueIndex> read_special(Builder& builder, std::string_view name) {
  std::uint32_t axis = 0;
  if (name.ends_with(".x") || name.ends_with(".y") || name.ends_with(".z")) {
    axis = static_cast<std::uint32_t>(name.back() - 'x');
    name.remove_suffix(2);
  }
  if (name == "%ntid") return builder.constant({Constant::Kind::block_size, b32, axis});
  if (name == "%nctaid") return builder.constant({Constant::Kind::grid_size, b32, axis});
  const auto* special = std::ranges::find(specials, name, &Special::name);
  if (special == std::end(specials)) return std::nullopt;
  if (name.starts_with("%reserved_smem")) builder.layout.code.uses_reserved_shared = true;
  std::string& place = builder.layout.code.schedule_place;
  if (place.empty() && shows_schedule(name))
    place = std::string(name) + " at " + position_of(builder.routine, builder.instruction());
  if (special->read == nullptr) return builder.constant(special->type, special->value);
  const ValueIndex value = builder.temporary(special->type);
  builder.act(special->read, {value}, {}, axis);
  return value;
}

std::optional<IndexRegister> index_read_by(const Step& step) {
  if (step.kind != Step::Kind::act) return std::nullopt;
  if (step.act == thread_index) return IndexRegister::thread;
  if (step.act == &same_for_all<block_index>) return IndexRegister::block;
  return step.act == &by_lane<lane_number> ? std::optional(IndexRegister::lane) : std::nullopt;
}

ValueIndex read_frame_start(Builder& builder) {
  const ValueIndex value = builder.temporary(b64);
  builder.act(same_for_all<frame_start>, {value}, {});
  return value;
}

}  // namespace samebrot::machine
