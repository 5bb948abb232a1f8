// An exact fused multiply-add for processors that lack one. The C library's cannot be trusted:
// MinGW-w64's rounds twice.
#pragma once

#include "samebrot/math/bits.hpp"

namespace samebrot::detail {

struct Unpacked {
  Uint64 significand;  // In [2^52, 2^53).
  int exponent;        // Of the significand's last bit.
};

// The magnitude of a finite x that is not zero.
SAMEBROT_MATH_FUNCTION Unpacked unpack(double x) {
  const bool subnormal = (to_bits(x) & exponent_mask) == 0;
  const Uint64 bits = to_bits(subnormal ? x * 0x1p64 : x);
  const int field = static_cast<int>((bits & exponent_mask) >> 52);
  return {(bits & fraction_mask) | (fraction_mask + 1), field - 1075 - (subnormal ? 64 : 0)};
}

// Shifts right, and sets the last bit if any set bit falls off.
SAMEBROT_MATH_FUNCTION Uint128 shift_right_sticky(Uint128 a, int count) {
  if (count >= 128) return {0, (a.high | a.low) != 0 ? 1U : 0U};
  if (count >= 64) {
    a = {0, a.high | (a.low != 0 ? 1 : 0)};
    count -= 64;
  }
  if (count == 0) return a;
  const Uint64 lost = a.low << (64 - count);
  return {a.high >> count, a.high << (64 - count) | a.low >> count | (lost != 0 ? 1 : 0)};
}

SAMEBROT_MATH_FUNCTION int bit_width(Uint128 a) {
  int width = a.high != 0 ? 65 : 1;
  Uint64 word = a.high != 0 ? a.high : a.low;
  for (int step = 32; step > 0; step /= 2) {
    if (word >> step != 0) {
      word >>= step;
      width += step;
    }
  }
  return width;
}

// The double nearest to value * 2^exponent, for a value that is not zero.
SAMEBROT_MATH_FUNCTION double round_to_double(Uint128 value, int exponent) {
  int last_bit = exponent + bit_width(value) - 53;
  if (last_bit > 971) return infinity();
  if (last_bit < -1074) last_bit = -1074;
  const int excess = last_bit - exponent - 2;  // Keeps a rounding bit and a sticky bit.
  const Uint64 kept = excess >= 0 ? shift_right_sticky(value, excess).low : value.low << -excess;
  const Uint64 rounded = (kept + 1 + (kept >> 2 & 1)) >> 2;
  // The leading bit, and any carry out of it, add themselves to the exponent field.
  return from_bits((static_cast<Uint64>(last_bit + 1074) << 52) + rounded);
}

SAMEBROT_MATH_RARE double software_fma(double a, double b, double c) {
  if (!is_finite(a) || !is_finite(b) || a == 0 || b == 0) return a * b + c;
  if (!is_finite(c)) return c;
  if (c == 0) return a * b;

  // Both terms stand just below bit 126. They end in at least 20 zeros, so a term loses bits only
  // when it is far too small to cancel the other.
  const Unpacked x = unpack(a);
  const Unpacked y = unpack(b);
  const Unpacked z = unpack(c);
  const int product_exponent = x.exponent + y.exponent - 20;
  const int addend_exponent = z.exponent - 73;
  const int exponent = product_exponent > addend_exponent ? product_exponent : addend_exponent;
  const Uint128 product = shift_right_sticky(wide_product(x.significand << 10, y.significand << 10),
                                             exponent - product_exponent);
  const Uint128 addend = shift_right_sticky({z.significand << 9, 0}, exponent - addend_exponent);

  const bool negative_product = has_sign(a) != has_sign(b);
  Uint128 sum = wide_sum(product, negative_product == has_sign(c) ? addend : wide_negation(addend));
  if ((sum.high | sum.low) == 0) return 0;
  const bool addend_wins = (sum.high & sign_mask) != 0;
  if (addend_wins) sum = wide_negation(sum);
  return negate_if(negative_product != addend_wins, round_to_double(sum, exponent));
}

SAMEBROT_MATH_RARE float software_fma(float a, float b, float c) {
  const double product = static_cast<double>(a) * static_cast<double>(b);  // Exact.
  const auto addend = static_cast<double>(c);
  const double sum = product + addend;
  if (!is_finite(sum)) return static_cast<float>(sum);
  const double addend_part = sum - product;
  const double error = (product - (sum - addend_part)) + (addend - addend_part);
  return static_cast<float>(round_to_odd(sum, error));
}

}  // namespace samebrot::detail
