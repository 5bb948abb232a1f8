// The reference orbit: the centre iterated in fixed point, as far as a view needs it.
#pragma once

#include <span>
#include <vector>

#include "plan/monitor.hpp"
#include "plan/orbit_walk.hpp"

namespace samebrot {

/// The points Z_0 = 0, Z_1, ... that one view uses.
struct OrbitStretch {
  std::span<const fractal::Wide<double>> points;
  /// The earlier point that equals the last one, or 0.
  std::uint32_t loop_start = 0;
};

/// The points depend on the centre and `bits` alone, so views at many zooms can share them.
class ReferenceOrbit {
 public:
  /// With its table, an orbit this long takes about 6 GiB.
  static constexpr std::uint32_t step_limit = 1U << 26;

  ReferenceOrbit(const Decimal& re, const Decimal& im, std::uint32_t bits,
                 std::uint32_t most_steps = step_limit);

  /// Iterates until the orbit escapes, settles into a cycle, reaches `limit`, or comes so near 0
  /// that a view of radius 2^log_radius covers a period's nucleus. Valid until the next call.
  OrbitStretch stretch_for(double log_radius, std::uint64_t limit, const Monitor& monitor,
                           unsigned threads = 1);

 private:
  /// A point nearer to 0 than all before it, measured as a change of c.
  struct Approach {
    std::uint32_t index;
    std::int32_t log_distance;
  };

  /// Where one view's orbit may stop, short of an escape or a loop.
  struct Goal {
    double log_radius;
    std::uint64_t limit;
  };

  void extend(const Goal& goal, const Monitor& monitor, unsigned threads);
  [[nodiscard]] bool seems_endless(const Goal& goal) const;
  [[nodiscard]] std::uint32_t find_length(const Goal& goal, const Monitor& monitor) const;
  void take_step(OrbitWalk& walk, SecondThread* second, const Goal& goal,
                 const Monitor& monitor) const;
  [[nodiscard]] double fraction_done(std::uint32_t steps, const Goal& goal) const;
  void keep_point();

  OrbitWalk walk_;
  std::uint32_t most_steps_;
  std::vector<fractal::Wide<double>> points_;
  std::vector<Approach> approaches_;
};

}  // namespace samebrot
