// The reference orbit: the centre iterated in fixed point, as far as a view needs it.
#pragma once

#include <span>
#include <vector>

#include "plan/big_integer.hpp"
#include "plan/monitor.hpp"

namespace samebrot {

class SecondThread;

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

  void step(SecondThread* second);
  void step_fixed_point(SecondThread* second);
  void find_next_x();
  void find_next_y();
  void watch_for_cycle();
  [[nodiscard]] std::uint32_t last() const {
    return static_cast<std::uint32_t>(points_.size() - 1);
  }

  std::uint32_t center_bits_;
  std::uint32_t most_steps_;
  BigInteger center_x_, center_y_;

  /// The last point and the centre, with `bits_` fraction bits.
  std::uint32_t bits_ = 0;
  std::uint32_t next_bits_ = 0;
  BigInteger x_, y_, cut_center_x_, cut_center_y_;
  /// Each coordinate has scratch space on its own cache lines, so that two threads can work at
  /// once.
  alignas(64) BigInteger sum_;
  BigInteger difference_, x_product_, next_x_;
  alignas(64) BigInteger y_product_;
  BigInteger next_y_;

  alignas(64) std::vector<fractal::Wide<double>> points_;
  /// dZ/dc at the last point.
  fractal::Wide<double> slope_;
  std::vector<Approach> approaches_;

  std::uint32_t checkpoint_ = 0;
  fractal::Wide<double> checkpoint_slope_;
  std::uint32_t loop_start_ = 0;
  bool ended_ = false;
};

}  // namespace samebrot
