// The vector kernels of approximate float instructions, for normal numbers with normal results.
// The models take the other lanes.
#pragma once

#include "approx/models.hpp"
#include "isa/vector_floats.hpp"

namespace samebrot::isa {
namespace {

using approx::Float;

/// Where a lane's result is in a table, and what is then done to it.
struct Lookup {
  /// The segment's number above the offset.
  std::uint32_t place;
  /// The result is the interpolator's sum times this power of two, in its own units.
  std::int32_t scale;
  std::uint32_t sign, doubt;
};

constexpr std::uint32_t fraction_mask = Float::least_normal - 1;

inline std::int32_t exponent_of(std::uint32_t x) {
  return static_cast<std::int32_t>(x >> 23 & 0xff) - Float::bias;
}

/// With its sign, it is all that is not a positive normal number.
inline std::uint32_t if_abnormal(std::uint32_t x) {
  return all_if<std::uint32_t>(x - Float::least_normal >= Float::infinity - Float::least_normal);
}

inline std::uint32_t fixed_point_of(std::uint32_t x, std::int32_t places) {
  const std::uint32_t digits = (x & fraction_mask) | Float::least_normal;
  const std::int32_t shift = exponent_of(x) - 23 + places;
  return shifted_left(digits, to_word(shift)) | shifted_right(digits, to_word(-shift));
}

inline Lookup reciprocal_of(std::uint32_t x) {
  return {(x & fraction_mask) << 1, -exponent_of(x), x & Float::sign,
          if_abnormal(x & ~Float::sign) | all_if<std::uint32_t>((x & fraction_mask) == 0)};
}

template <std::int32_t direction>
Lookup root_of(std::uint32_t x) {
  const std::uint32_t place = (x ^ Float::least_normal) & (2 * Float::least_normal - 1);
  return {place, direction * (exponent_of(x) >> 1), 0,
          if_abnormal(x) | all_if<std::uint32_t>(place == 0)};
}

inline Lookup power_of(std::uint32_t x) {
  const std::uint32_t magnitude = fixed_point_of(x, 23);
  const std::uint32_t negated =
      ~magnitude - all_if<std::uint32_t>((magnitude & fraction_mask) == 0);
  const std::uint32_t fixed = choose(x >= Float::sign, negated, magnitude);
  return {fixed & fraction_mask, static_cast<std::int32_t>(fixed) >> 23, 0,
          all_if<std::uint32_t>((x & ~Float::sign) >= std::bit_cast<std::uint32_t>(126.0F))};
}

inline Lookup logarithm_of(std::uint32_t x) {
  return {x & fraction_mask, exponent_of(x), 0,
          if_abnormal(x) | all_if<std::uint32_t>(x == Float::one)};
}

template <std::uint32_t quarters>
Lookup wave_of(std::uint32_t x) {
  const double exact =
      double{std::bit_cast<float>(x)} * double{std::bit_cast<float>(approx::turns_per_radian)};
  const std::uint32_t turns =
      to_word(static_cast<float>(std::bit_cast<double>(to_word(exact) >> 29 << 29)));
  const std::uint32_t phase = fixed_point_of(turns, 25), quadrant = (phase >> 23) + quarters;
  return {(phase ^ (0 - (quadrant & 1))) & fraction_mask, 0,
          ((quarters == 0 ? x : 0) ^ quadrant << 30) & Float::sign,
          all_if<std::uint32_t>((x & ~Float::sign) >= Float::infinity)};
}

inline std::uint32_t square_of(std::uint32_t offset) {
  const std::uint32_t high = offset >> 9;
  const auto row = [&](unsigned k) { return high >> (k + 1) & (0 - (offset >> (8 - k) & 1)); };
  return (high * high >> 1) + row(0) + row(1) + row(2) + row(3) + row(4) + row(5) + row(6);
}

/// Gives each lane's result, and all ones where that is in doubt.
template <auto look_up, auto segments>
SAMEBROT_MATH_INLINE void interpolate_lanes(const std::byte* source,
                                            std::uint32_t (&values)[warp_size],
                                            std::uint32_t (&doubts)[warp_size]) {
  constexpr std::uint32_t offset_mask = (1U << approx::offset_bits) - 1;
  std::uint32_t places[warp_size], squares[warp_size];
  std::int32_t scales[warp_size];
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const Lookup found = look_up(load<std::uint32_t>(source, lane));
    places[lane] = found.place;
    squares[lane] = square_of(found.place & offset_mask);
    scales[lane] = found.scale;
    values[lane] = found.sign;
    doubts[lane] = found.doubt;
  }
  std::int64_t sums[warp_size];
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const approx::Segment& segment = segments()[places[lane] >> approx::offset_bits];
    sums[lane] = segment.constant + segment.linear * std::int64_t{places[lane] & offset_mask} +
                 segment.quadratic * std::int64_t{squares[lane]};
  }
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    std::int64_t sum = sums[lane];
    std::int32_t scale = scales[lane];
    if constexpr (look_up == &logarithm_of) {
      sum += std::int64_t{scale} << -approx::sum_scale;
      values[lane] = all_if<std::uint32_t>(scale < 0) & Float::sign;
      doubts[lane] |= to_word((static_cast<std::int32_t>(sum >> 32) ^ scale) >> 31);
      sum = (sum ^ (scale >> 31)) & -approx::unit::log2_resolution;
      scale = 0;
    }
    // Below 2^52, this converts it exactly.
    const std::uint64_t bits =
        to_word(std::bit_cast<double>(to_word(sum) | to_word(0x1p52)) - 0x1p52);
    const std::uint32_t field = static_cast<std::uint32_t>(bits >> 52) +
                                to_word(scale + approx::sum_scale - 1023 + Float::bias);
    values[lane] |= field << 23 | (static_cast<std::uint32_t>(bits >> 29) & fraction_mask);
    doubts[lane] |= all_if<std::uint32_t>(field - 1 >= 2 * Float::bias);
  }
}

template <auto look_up, auto segments, bool divides = false>
void approximated(std::byte* base, const Offsets& offsets, Mask active, Detail detail) {
  if (std::has_single_bit(active)) return run_model(base, offsets, active, detail, divides);
  std::uint32_t values[warp_size], doubts[warp_size];
  interpolate_lanes<look_up, segments>(base + offsets[divides ? 2 : 1], values, doubts);
  const std::byte* const dividends = base + offsets[1];
  const Mask again = store_certain<std::uint32_t>(base + offsets[0], active, [&](unsigned lane) {
    if constexpr (!divides) return Tentative<std::uint32_t>{values[lane], doubts[lane]};
    const float dividend = load<float>(dividends, lane);
    const std::uint32_t quotient = to_word(dividend * std::bit_cast<float>(values[lane]));
    const std::uint32_t is_odd =
        if_abnormal(to_word(dividend) & ~Float::sign) | if_abnormal((quotient & ~Float::sign) - 1);
    return Tentative<std::uint32_t>{quotient,
                                    doubts[lane] | (is_odd & all_if<std::uint32_t>(dividend != 0))};
  });
  if (again != 0) run_model(base, offsets, again, detail, divides);
}

inline Kernel approximate_kernel(Op op) {
  // clang-format off
  switch (op) {
    case Op::rcp: return approximated<reciprocal_of, approx::reciprocal_segments>;
    case Op::div: return approximated<reciprocal_of, approx::reciprocal_segments, true>;
    case Op::sqrt: return approximated<root_of<1>, approx::root_segments>;
    case Op::rsqrt: return approximated<root_of<-1>, approx::reciprocal_root_segments>;
    case Op::ex2: return approximated<power_of, approx::exp2_segments>;
    case Op::lg2: return approximated<logarithm_of, approx::log2_segments>;
    case Op::sin: return approximated<wave_of<0>, approx::sine_segments>;
    case Op::cos: return approximated<wave_of<1>, approx::sine_segments>;
    default: return nullptr;
  }
  // clang-format on
}

}  // namespace
}  // namespace samebrot::isa
