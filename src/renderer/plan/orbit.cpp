#include "plan/orbit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "plan/cut_product.hpp"
#include "plan/second_thread.hpp"

namespace samebrot {

ReferenceOrbit::ReferenceOrbit(const Decimal& re, const Decimal& im, std::uint32_t bits,
                               std::uint32_t most_steps)
    : walk_(re, im, bits), most_steps_(most_steps), points_(1) {}

OrbitStretch ReferenceOrbit::stretch_for(double log_radius, std::uint64_t limit,
                                         const Monitor& monitor, unsigned threads) {
  extend({log_radius, limit}, monitor, threads);
  auto end = static_cast<std::uint32_t>(std::min<std::uint64_t>(walk_.steps(), limit));
  const auto nucleus = std::partition_point(
      approaches_.begin(), approaches_.end(),
      [&](const Approach& approach) { return approach.log_distance >= log_radius; });
  if (nucleus != approaches_.end()) end = std::min(end, nucleus->index);
  return {{points_.data(), std::size_t{end} + 1}, end == walk_.steps() ? walk_.loop_start() : 0};
}

void ReferenceOrbit::extend(const Goal& goal, const Monitor& monitor, unsigned threads) {
  std::optional<SecondThread> second;
  if (threads > 1 && walk_.center_bits() >= bits_worth_sharing()) {
    second.emplace([this] { walk_.find_next_y(); });
  }
  bool length_known = false;
  while (!walk_.has_ended() && walk_.steps() < goal.limit &&
         (approaches_.empty() || approaches_.back().log_distance >= goal.log_radius)) {
    if (!length_known && seems_endless(goal)) {
      points_.reserve(std::size_t{find_length(goal, monitor)} + 1);
      length_known = true;
    }
    take_step(walk_, second ? &*second : nullptr, goal, monitor);
    keep_point();
  }
}

// A slope that is still small after so many steps belongs to a centre on or beside a neutral cycle,
// such as -0.75. Other orbits are likely to end, and walking them twice would be a waste.
bool ReferenceOrbit::seems_endless(const Goal& goal) const {
  constexpr std::uint32_t share_kept_on_trust = 64;
  constexpr std::int32_t small_slope_bits = 64;
  return goal.limit > most_steps_ && walk_.steps() >= most_steps_ / share_kept_on_trust &&
         walk_.slope().exponent < small_slope_bits;
}

// It keeps no point, so an orbit that is too long is refused before it has filled the memory.
std::uint32_t ReferenceOrbit::find_length(const Goal& goal, const Monitor& monitor) const {
  OrbitWalk ahead = walk_;
  do {
    take_step(ahead, nullptr, goal, monitor);
  } while (!ahead.has_ended() && ahead.log_distance() >= goal.log_radius);
  return ahead.steps();
}

void ReferenceOrbit::take_step(OrbitWalk& walk, SecondThread* second, const Goal& goal,
                               const Monitor& monitor) const {
  if (walk.steps() == most_steps_) {
    throw InputError(fmt::format(
        "iterations: the centre's orbit has no period and does not escape within {0} steps, "
        "the most that is kept in memory; give at most {0} iterations, or move the centre",
        most_steps_));
  }
  // A report can cost more than a step with few bits.
  constexpr std::uint32_t quick_steps_between_reports = 256;
  if (walk.center_bits() >= bits_worth_sharing() ||
      walk.steps() % quick_steps_between_reports == 0) {
    monitor.report_orbit(walk.steps(), fraction_done(walk.steps(), goal));
  }
  walk.step(second);
}

// The length is unknown until the end, which comes at the limit or at the view's scale.
double ReferenceOrbit::fraction_done(std::uint32_t steps, const Goal& goal) const {
  const double of_limit =
      steps / static_cast<double>(std::min<std::uint64_t>(goal.limit, most_steps_));
  if (approaches_.empty() || goal.log_radius >= 0) return of_limit;
  return std::max(of_limit, approaches_.back().log_distance / goal.log_radius);
}

void ReferenceOrbit::keep_point() {
  // The last growth goes straight to the most points, where doubling would overshoot.
  if (points_.size() == points_.capacity() && 2 * points_.size() >= most_steps_) {
    points_.reserve(std::size_t{most_steps_} + 1);
  }
  points_.push_back(walk_.point());
  if (approaches_.empty() || walk_.log_distance() < approaches_.back().log_distance) {
    approaches_.push_back({walk_.steps(), walk_.log_distance()});
  }
}

}  // namespace samebrot
