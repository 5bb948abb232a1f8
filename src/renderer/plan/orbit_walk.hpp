// The centre iterated in fixed point, one step at a time, with no record of the points behind.
#pragma once

#include "plan/fixed_point.hpp"

namespace samebrot {

class SecondThread;

class OrbitWalk {
 public:
  OrbitWalk(const Decimal& re, const Decimal& im, std::uint32_t bits);

  /// `second` may be null. Otherwise its task must be this walk's find_next_y().
  void step(SecondThread* second);
  void find_next_y();

  [[nodiscard]] std::uint32_t center_bits() const { return center_bits_; }
  [[nodiscard]] std::uint32_t steps() const { return steps_; }
  [[nodiscard]] const fractal::Wide<double>& point() const { return point_; }
  /// dZ/dc at the point.
  [[nodiscard]] const fractal::Wide<double>& slope() const { return slope_; }
  /// log2 of the point's distance from 0, measured as a change of c.
  [[nodiscard]] std::int32_t log_distance() const { return point_.exponent - slope_.exponent; }
  /// The earlier step whose point this one repeats, or 0.
  [[nodiscard]] std::uint32_t loop_start() const { return loop_start_; }
  /// Whether the orbit has escaped or looped.
  [[nodiscard]] bool has_ended() const { return point_.exponent >= 2 || loop_start_ != 0; }

 private:
  void step_fixed_point(SecondThread* second);
  void find_next_x();
  void watch_for_cycle();

  std::uint32_t center_bits_;
  mpz_class center_x_, center_y_;

  /// The point and the centre, with `bits_` fraction bits.
  std::uint32_t bits_ = 0;
  std::uint32_t next_bits_ = 0;
  mpz_class x_, y_, cut_center_x_, cut_center_y_;
  /// Each coordinate has scratch space on its own cache lines, so that two threads can work at
  /// once.
  alignas(64) mpz_class sum_;
  mpz_class difference_, next_x_;
  alignas(64) mpz_class next_y_;

  alignas(64) fractal::Wide<double> point_;
  fractal::Wide<double> slope_, checkpoint_point_, checkpoint_slope_;
  std::uint32_t steps_ = 0;
  std::uint32_t checkpoint_ = 0;
  std::uint32_t loop_start_ = 0;
};

}  // namespace samebrot
