#include "isa/float_format.hpp"

#include "samebrot/math/software_fma.hpp"

namespace samebrot::isa {
namespace {

bool truncates(Rounding rounding, bool is_negative) {
  return is_one_of(rounding, Rounding::toward_zero, is_negative ? Rounding::up : Rounding::down);
}

}  // namespace

Unrounded unrounded(double x) {
  if (x == 0) return {detail::has_sign(x), 0, 0};
  const detail::Unpacked parts = detail::unpack(x);
  return {detail::has_sign(x), parts.significand, parts.exponent};
}

Bits round_off(Unrounded x, int count, Rounding rounding) {
  if (count <= 0) return x.significand << -count;
  const auto [whole, fraction] = detail::shift_right_sticky({x.significand, 0}, count);
  constexpr Bits half = Bits{1} << 63;
  bool goes_up = fraction != 0 && !truncates(rounding, x.is_negative);
  if (rounding == Rounding::nearest_even) goes_up = fraction > half - (whole & 1);
  if (rounding == Rounding::nearest_away) goes_up = fraction >= half;
  return whole + (goes_up ? 1 : 0);
}

Bits FloatFormat::limit(Bits x, Form form) const {
  if (is_nan(x)) return form.sat != 0 ? 0 : x;
  if ((form.sat != 0 || form.relu != 0) && is_negative(x)) return 0;
  if (form.sat != 0) return std::min(magnitude(x), one());
  return form.satfinite != 0 && magnitude(x) == infinity() ? x - 1 : x;
}

double FloatFormat::value(Bits x) const {
  if (fraction_bits_ == 52) return detail::from_bits(x);
  if (is_nan(x)) return detail::canonical_nan<double>();
  if (magnitude(x) == infinity()) return detail::negate_if(is_negative(x), detail::infinity());
  const Bits steps = std::max<Bits>(magnitude(x) >> fraction_bits_, 1) - 1;
  const auto significand = static_cast<int>(magnitude(x) - (steps << fraction_bits_));
  return detail::negate_if(
      is_negative(x),
      significand * detail::power_of_two(least_exponent() + static_cast<int>(steps)));
}

Bits FloatFormat::round(Unrounded x, Rounding rounding, bool flush_tiny) const {
  const Bits sign_bit = x.is_negative ? sign() : 0;
  if (x.significand == 0) return sign_bit;
  const int unbounded =
      x.exponent + static_cast<int>(std::bit_width(x.significand)) - fraction_bits_ - 1;
  // The GPU flushes what is still tiny when it has been rounded as if exponents had no limit.
  if (flush_tiny && unbounded < least_exponent()) {
    const bool carries = round_off(x, unbounded - x.exponent, rounding) == 2 * smallest_normal();
    return sign_bit | (carries && unbounded + 1 == least_exponent() ? smallest_normal() : 0);
  }
  const int last_bit = std::max(unbounded, least_exponent());
  // The leading bit, and any carry out of it, add themselves to the exponent field.
  Bits bits = (static_cast<Bits>(last_bit - least_exponent()) << fraction_bits_) +
              round_off(x, last_bit - x.exponent, rounding);
  if (bits >= infinity()) {
    bits = infinity() - (truncates(rounding, x.is_negative) || !has_infinity_ ? 1 : 0);
  }
  return sign_bit | bits;
}

Bits FloatFormat::round(double x, Rounding rounding, bool flush_tiny) const {
  if (detail::is_finite(x)) return round(unrounded(x), rounding, flush_tiny);
  if (detail::is_nan(x)) return nan();
  return (x < 0 ? sign() : 0) | (infinity() - (has_infinity_ ? 0 : 1));
}

}  // namespace samebrot::isa
