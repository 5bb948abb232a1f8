#include "find/reference.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace samebrot::search {

Reference::Reference(const OrbitStretch& stretch, double log_radius, const Monitor& monitor)
    : orbit(stretch) {
  // Cells get far finer than pixels, so a skip may neglect only what a step would round away.
  constexpr double log_tolerance = -53;
  auto table = build_orbit_table<double>(orbit.points, {log_radius, log_tolerance}, monitor);
  first_skip_ = std::move(table.first_skip);
  skips_ = std::move(table.skips);
}

const fractal::Skip<double>* Reference::skip_from(std::size_t index, const Number& size,
                                                  std::uint64_t most_steps) const {
  const std::span skips(skips_.data() + first_skip_[index], skips_.data() + first_skip_[index + 1]);
  const auto refused = std::ranges::partition_point(skips, [&](const fractal::Skip<double>& skip) {
    return size.exponent < skip.reach && skip.length <= most_steps;
  });
  return refused == skips.begin() ? nullptr : &*(refused - 1);
}

}  // namespace samebrot::search
