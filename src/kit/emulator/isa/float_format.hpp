// Every floating-point format and rounding mode, without touching the processor's own mode.
#pragma once

#include "isa/each_lane.hpp"

namespace samebrot::isa {

/// significand * 2^exponent. Where bits were lost, the last one is set, and lies at least two
/// places below the last that a format keeps.
struct Unrounded {
  bool is_negative;
  Bits significand;
  int exponent;
};

/// `x` is finite.
Unrounded unrounded(double x);

class FloatFormat {
 public:
  /// `type` is a floating-point type, and no pair. A tf32 has 19 bits here.
  explicit FloatFormat(Type type)
      : exponent_bits_(facts(type).exponent_bits),
        fraction_bits_((type == Type::tf32 ? 19 : facts(type).bits) - exponent_bits_ - 1),
        has_infinity_(type != Type::e4m3) {}

  Bits sign() const { return Bits{1} << (exponent_bits_ + fraction_bits_); }
  Bits magnitude(Bits x) const { return x & (sign() - 1); }
  Bits smallest_normal() const { return Bits{1} << fraction_bits_; }
  Bits one() const { return low_bits(exponent_bits_ - 1) << fraction_bits_; }
  /// e4m3 has none, and this is its NaN.
  Bits infinity() const { return sign() - (has_infinity_ ? smallest_normal() : 1); }
  /// The NaN that the GPU makes, in all formats but double.
  Bits nan() const { return sign() - 1; }
  bool is_nan(Bits x) const { return magnitude(x) > infinity() || magnitude(x) == nan(); }
  bool is_negative(Bits x) const { return (x & sign()) != 0; }

  /// Turns a subnormal number into a zero of its sign.
  Bits flush(Bits x) const { return magnitude(x) < smallest_normal() ? x & sign() : x; }
  /// Applies the form's .sat, .relu and .satfinite to a result.
  Bits limit(Bits x, Form form) const;

  /// Exact, but for a NaN's payload.
  double value(Bits x) const;
  Bits round(Unrounded x, Rounding rounding, bool flush_tiny) const;
  /// Also takes infinities, and turns any NaN into nan().
  Bits round(double x, Rounding rounding, bool flush_tiny) const;

 private:
  int least_exponent() const { return 2 - (1 << (exponent_bits_ - 1)) - fraction_bits_; }

  int exponent_bits_, fraction_bits_;
  bool has_infinity_;
};

/// `x` / 2^`count`, rounded to a whole number.
Bits round_off(Unrounded x, int count, Rounding rounding);

}  // namespace samebrot::isa
