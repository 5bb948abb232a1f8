// One float's part in a sweep of them all, for host and device.
#pragma once

#include "../math/tally.hpp"
#include "catalogue.hpp"

namespace samebrot::cmath_test {

using math_test::Floats;
using math_test::Tally;

/// In ULP. The reference is the double function, which has other coefficients, 29 more bits, and
/// MPFR to answer to. Missing a result that a float can hold counts as at least 1.
SAMEBROT_MATH_INLINE float sweep_error(float result, double reference, double least) {
  const auto nearest = static_cast<float>(reference);
  const auto miss = detail::infinite<float>();
  if (detail::is_nan(reference) || detail::is_nan(result)) {
    const bool ours = detail::to_bits(result) == detail::to_bits(detail::not_a_number<float>());
    return ours && detail::is_nan(reference) ? 0 : miss;
  }
  if (least == 0 && detail::has_sign(result) != detail::has_sign(reference)) return miss;
  const auto capped = [](double x) {
    return detail::at_least(detail::at_most(x, 0x1p128), -0x1p128);
  };
  const double size = detail::at_least(detail::magnitude(capped(reference)), least);
  const int exponent = detail::at_most(detail::at_least(detail::normal_exponent(size), -126), 127);
  const auto error = static_cast<float>(detail::magnitude(capped(result) - capped(reference)) *
                                        detail::power_of_two(23 - exponent));
  return nearest == reference && nearest != result ? detail::at_least(error, 1.0F) : error;
}

struct Probe {
  Function function;
  double bound;
};

SAMEBROT_CALLER void note(Tally& tally, Probe probe, std::uint32_t bits) {
  const Function function = probe.function;
  const auto x = real<float>(bits);
  const float result = call(function, x, 0.0F, 0.0F);
  tally.digest += math_test::digest_term(bits, detail::to_bits(result));
  const float error = sweep_error(result, call<double>(function, x, 0, 0), least_size(function, x));
  note_error(tally, bits, error);
  if (!(error <= probe.bound)) note_wrong(tally, bits);
}

Tally sweep_on_gpu(Probe probe, Floats floats);

}  // namespace samebrot::cmath_test
