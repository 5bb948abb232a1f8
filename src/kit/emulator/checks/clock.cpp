#include "checks/clock.hpp"

#include <algorithm>
#include <memory>

namespace samebrot::checks {
namespace {

// A node has eight parts, so two levels lie between a warp's and its block's.
constexpr unsigned bits_of_a_level = 3, level_of_blocks = 2;

unsigned part_index(std::uint64_t block, unsigned warp, unsigned level) {
  const std::uint64_t key = block << level_of_blocks * bits_of_a_level | warp;
  return key >> (level - 1) * bits_of_a_level & 7;
}

unsigned top_level(unsigned block_bits) {
  return level_of_blocks + (block_bits + bits_of_a_level - 1) / bits_of_a_level;
}

}  // namespace

struct Clock::Node {
  std::uint32_t holders = 1;
  /// 0 for a warp's.
  std::uint32_t level = 0;
  /// What holds for every thread below it, and the most that holds for any.
  Time earliest = 0, latest = 0;
  std::array<Clock, 8> parts{};
  std::unique_ptr<LaneTimes> lanes{};
};

Clock::Clock(unsigned block_bits, const Part& part) {
  Time latest = std::max(part.of_block, part.of_warp);
  if (part.of_lanes != nullptr) latest = std::max(latest, std::ranges::max(*part.of_lanes));
  const unsigned top = top_level(block_bits);
  for (unsigned level = latest > part.of_block ? 0 : level_of_blocks; level <= top; ++level) {
    const Time earliest = level == 0 ? part.of_warp : level == level_of_blocks ? part.of_block : 0;
    auto* node = new Node{1, level, earliest, latest};
    if (level != 0) {
      node->parts[part_index(part.block, part.warp, level)].node_ = node_;
    } else if (latest > earliest && part.of_lanes != nullptr) {
      node->lanes = std::make_unique<LaneTimes>(*part.of_lanes);
    }
    node_ = node;
  }
}

Clock Clock::before(unsigned block_bits, std::uint64_t block) {
  constexpr Time ever = UINT32_MAX;
  Clock clock;
  for (unsigned level = level_of_blocks + 1; level <= top_level(block_bits); ++level) {
    const unsigned own = part_index(block, 0, level);
    if (own == 0 && !clock) continue;
    auto* const node = new Node{1, level, 0, ever};
    std::fill_n(node->parts.begin(), own, Clock(new Node{1, level - 1, ever, ever}));
    node->parts[own] = std::exchange(clock, Clock(node));
  }
  return clock;
}

void Clock::hold() const {
  if (node_ != nullptr) ++node_->holders;
}

void Clock::let_go() {
  if (--node_->holders == 0) delete node_;
}

Time Clock::time_of(std::uint64_t block, std::optional<unsigned> thread) const {
  Time time = 0;
  for (const Node* node = node_; node != nullptr;) {
    time = std::max(time, node->earliest);
    if (node->level == level_of_blocks && !thread) break;
    if (node->level == 0) return node->lanes ? std::max(time, (*node->lanes)[*thread % 32]) : time;
    node = node->parts[part_index(block, thread.value_or(0) / 32, node->level)].node_;
  }
  return time;
}

void Clock::merge_different(const Clock& other) {
  int nodes_left = 24;
  *this = merged(*this, other, nodes_left);
}

Clock Clock::merged(const Clock& first, const Clock& second, int& nodes_left) {
  if (!second || first == second) return first;
  if (!first) return second;
  const Node &one = *first.node_, &other = *second.node_;
  if (other.earliest >= one.latest) return second;
  if (one.earliest >= other.latest) return first;

  Node node{1, one.level, std::max(one.earliest, other.earliest),
            std::max(one.latest, other.latest)};
  if (nodes_left <= 0) return Clock(new Node{1, node.level, node.latest, node.latest});
  bool is_first = one.earliest == node.earliest, is_second = other.earliest == node.earliest;
  LaneTimes lanes{};
  for (unsigned lane = 0; one.level == 0 && lane < lanes.size(); ++lane) {
    const Time in_one = std::max(one.earliest, one.lanes ? (*one.lanes)[lane] : 0);
    const Time in_other = std::max(other.earliest, other.lanes ? (*other.lanes)[lane] : 0);
    lanes[lane] = std::max(in_one, in_other);
    is_first = is_first && in_one >= in_other;
    is_second = is_second && in_other >= in_one;
  }
  for (std::size_t index = one.level == 0 ? 0 : node.parts.size(); index-- > 0;) {
    const Clock &of_one = one.parts[index], &of_other = other.parts[index];
    if (!of_one && !of_other) continue;
    Clock& part = node.parts[index] = merged(of_one, of_other, nodes_left);
    if (part.node_->latest <= node.earliest) {
      part = {};
      continue;
    }
    is_first = is_first && part == of_one;
    is_second = is_second && part == of_other;
  }
  // The second is mostly a variable's, whose nodes are then shared with all that read it.
  if (is_first || is_second) return is_second ? second : first;
  if (one.level == 0) node.lanes = std::make_unique<LaneTimes>(lanes);
  --nodes_left;
  return Clock(new Node(std::move(node)));
}

}  // namespace samebrot::checks
