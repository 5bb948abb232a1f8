// In GMP's integers, so that every machine finds the same digits.
#include "find/newton.hpp"

#include <algorithm>

#include "plan/fixed_point.hpp"
#include "samebrot/error.hpp"
#include "scene/decimal_math.hpp"

namespace samebrot::search {
namespace {

constexpr std::int64_t guard_bits = 64;

/// (x + i y) / 2^bits.
struct Big {
  mpz_class x, y;
  std::int64_t bits = 0;

  /// Cuts toward zero, or adds zeros.
  void rescale(std::int64_t new_bits) {
    const auto shift = static_cast<mp_bitcnt_t>(std::abs(new_bits - bits));
    for (mpz_class* part : {&x, &y}) {
      (new_bits < bits ? mpz_tdiv_q_2exp : mpz_mul_2exp)(part->get_mpz_t(), part->get_mpz_t(),
                                                         shift);
    }
    bits = new_bits;
  }

  /// About log2 of the magnitude.
  [[nodiscard]] std::int64_t log_size() const {
    const auto length =
        std::max(mpz_sizeinbase(x.get_mpz_t(), 2), mpz_sizeinbase(y.get_mpz_t(), 2));
    return static_cast<std::int64_t>(length) - bits;
  }

  void keep_leading(std::int64_t kept) { rescale(std::min(bits, kept - log_size())); }
};

Big to_big(const Number& number, std::int64_t bits) {
  if (number.exponent < -bits) return {0, 0, bits};
  Big big{mpz_class(number.x * 0x1p60), mpz_class(number.y * 0x1p60), 60 - number.exponent};
  big.rescale(bits);
  return big;
}

/// z / (dz/dc) after `period` steps, to c's bits. The slope keeps `slope_bits` leading bits.
template <class Progress>
Big newton_step(const Big& c, std::uint64_t period, std::int64_t slope_bits,
                const Progress& progress) {
  Big z = c;
  Big slope{1, 0, 0};
  Big cut_c = c;
  Big factor;
  mpz_class a, b, cross;
  for (std::uint64_t count = 1; count < period; ++count) {
    constexpr std::uint64_t steps_between_reports = 16;
    if (count % steps_between_reports == 0) progress(count);
    // slope -> 2 z slope + 1, in three products.
    factor = z;
    factor.keep_leading(slope_bits);
    a = factor.x * slope.x;
    b = factor.y * slope.y;
    factor.x += factor.y;
    slope.x += slope.y;
    cross = factor.x * slope.x;
    slope.x = a - b;
    slope.y = cross - a - b;
    slope.bits += factor.bits - 1;
    if (slope.bits >= 0) slope.x += mpz_class(1) << static_cast<mp_bitcnt_t>(slope.bits);
    slope.keep_leading(slope_bits);

    // An error in z weighs as much as that error over the slope in c.
    const std::int64_t needed = c.bits - std::max<std::int64_t>(slope.log_size(), 0);
    const std::int64_t bits = (std::max(needed, 2 * guard_bits) + 63) / 64 * 64;
    if (cut_c.bits != bits) {
      cut_c = c;
      cut_c.rescale(bits);
    }
    a = z.x + z.y;
    b = z.x - z.y;
    z.y *= z.x;
    z.y <<= 1;
    z.x = a * b;
    z.bits *= 2;
    z.rescale(bits);
    z.x += cut_c.x;
    z.y += cut_c.y;
    if (z.log_size() > guard_bits) break;
  }
  const mpz_class norm = slope.x * slope.x + slope.y * slope.y;
  if (norm == 0 || z.log_size() > guard_bits) {
    throw InputError("Newton's method lost the minibrot: zoom in a little, and try again");
  }
  Big step{z.x * slope.x + z.y * slope.y, z.y * slope.x - z.x * slope.y, z.bits - slope.bits};
  step.rescale(c.bits);
  return {step.x / norm, step.y / norm, c.bits};
}

Decimal to_places(const mpz_class& value, std::int64_t bits, std::int64_t places) {
  const mpz_class one = mpz_class(1) << static_cast<mp_bitcnt_t>(bits);
  const Decimal exact = quotient(parse_decimal(value.get_str(), "re"),
                                 parse_decimal(one.get_str(), "re"), -places - 1);
  return rounded_at(exact, -places);
}

}  // namespace

Point refine_nucleus(const Point& center, const Nucleus& rough, double log_radius,
                     const std::function<void(int, double)>& progress) {
  const std::int64_t size_bits = -rough.size.exponent;
  const auto view_bits = std::clamp(static_cast<std::int64_t>(-log_radius), {}, size_bits + 1);
  const std::int64_t full_bits = size_bits + 2 * guard_bits;
  // Each step doubles the bits that are right beyond the view's, and needs no more than those.
  std::int64_t gain = 2 * guard_bits;
  const auto first_bits = static_cast<std::uint32_t>(view_bits + gain);
  Big c = to_big(rough.dc, first_bits);
  c.x += to_fixed_point(center.re, first_bits);
  c.y += to_fixed_point(center.im, first_bits);

  constexpr int most_steps = 48;
  for (int number = 1; number <= most_steps; ++number) {
    c.rescale(std::min(view_bits + gain, full_bits));
    const Big step = newton_step(c, rough.period, gain / 2 + guard_bits, [&](std::uint64_t count) {
      progress(number, static_cast<double>(count) / static_cast<double>(rough.period));
    });
    c.x -= step.x;
    c.y -= step.y;
    // The next step would be about this one's square, over the distance to the other roots.
    const std::int64_t right_bits = 2 * -step.log_size() - view_bits - guard_bits / 2;
    if (c.bits == full_bits && right_bits > size_bits + guard_bits) {
      constexpr std::int64_t spare_digits = 13;
      const std::int64_t places = size_bits * 30103 / 100000 + spare_digits;
      return {to_places(c.x, c.bits, places), to_places(c.y, c.bits, places)};
    }
    gain = std::clamp(4 * (-step.log_size() - view_bits) + guard_bits, gain,
                      std::max(gain, full_bits - view_bits));
  }
  throw InputError("Newton's method did not settle: zoom in a little, and try again");
}

}  // namespace samebrot::search
