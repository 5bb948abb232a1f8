#include "fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <optional>
#include <stdexcept>

#include "approx/special_unit.hpp"

namespace samebrot::approx::test {
namespace {

constexpr Bits segment_length = Bits{1} << offset_bits;

/// A stretch of arguments that equal segments share.
struct Range {
  std::string_view table;
  std::string_view opcode;
  /// The argument at a position, which is a fraction of 23 bits.
  std::function<Bits(Bits)> argument;
  int index_bits = unit::index_bits;
  /// The result is the sum times 2^scale, with the sum first cut to a multiple of `resolution`.
  int scale = sum_scale;
  std::int64_t resolution = 1;
};

std::function<Bits(Bits)> binade(int exponent) {
  return [exponent](Bits position) { return power_of_two(exponent) | position; };
}

// The middle of the angles that share a position, so that rounding cannot leave it.
Bits first_quadrant(Bits position) {
  constexpr auto turns_per_radian = static_cast<float>(std::numbers::inv_pi / 2);
  return std::bit_cast<Bits>(static_cast<float>((position + 0.5) * 0x1p-25 / turns_per_radian));
}

std::vector<Range> all_ranges() {
  std::vector<Range> ranges = {
      {"reciprocal", "rcp.approx.ftz.f32", binade(0), unit::reciprocal_index_bits},
      {"reciprocal_root", "rsqrt.approx.ftz.f32", binade(0)},
      {"reciprocal_root", "rsqrt.approx.ftz.f32", binade(1)},
      {"root", "sqrt.approx.ftz.f32", binade(0)},
      {"root", "sqrt.approx.ftz.f32", binade(1)},
      {"exp2", "ex2.approx.ftz.f32", binade(0), unit::index_bits, sum_scale + 1},
      {"log2", "lg2.approx.ftz.f32", binade(0), unit::index_bits, sum_scale, unit::log2_resolution},
      {"sine", "sin.approx.ftz.f32", first_quadrant}};
  for (int exponent = unit::tanh_first_exponent; exponent <= unit::tanh_last_exponent; ++exponent) {
    const auto layout = unit::tanh_binade(exponent);
    ranges.push_back(
        {"tanh", "tanh.approx.f32", binade(exponent), layout.index_bits, layout.scale});
  }
  return ranges;
}

/// A result is a truncated sum, so it says that the sum at `offset` is in [least, most].
struct Bound {
  Bits offset;
  std::int64_t least, most;
};

Bound bound_of(Bits offset, Bits result, const Range& range) {
  const int shift = Float::exponent(result) - Float::fraction_bits - range.scale;
  const std::int64_t digits = Float::significand(result);
  const std::int64_t least = shift >= 0 ? digits << shift : digits >> std::min(-shift, 63);
  const std::int64_t step = std::max(std::int64_t{1} << std::max(shift, 0), range.resolution);
  return {offset, least, least + step - 1};
}

std::vector<Bound> measure_segment(const Measure& measure, const Range& range, Bits index) {
  // The reciprocal's segments are so short that only even offsets occur.
  const Bits stride = range.index_bits > unit::index_bits ? 2 : 1;
  Words offsets, arguments;
  for (Bits offset = 0; offset < segment_length; offset += stride) {
    const Bits place = index * segment_length + offset;
    const Bits argument = range.argument(place << unit::index_bits >> range.index_bits);
    // The unit answers some functions of 1 without its tables.
    if (argument == Float::one && range.table != "exp2" && range.table != "tanh") continue;
    offsets.push_back(offset);
    arguments.push_back(argument);
  }
  const Words results = measure(range.opcode, arguments);
  std::vector<Bound> bounds(offsets.size());
  for (std::size_t i = 0; i < bounds.size(); ++i) {
    bounds[i] = bound_of(offsets[i], results[i], range);
  }
  return bounds;
}

/// The linear and quadratic coefficients by least squares, rounded.
Segment estimate(const std::vector<Bound>& bounds) {
  std::array<double, 3> total{};
  std::array<std::array<double, 3>, 2> moment{};
  for (const Bound& bound : bounds) {
    const std::int64_t middle = (bound.least + bound.most) / 2 - bounds.front().least;
    const std::array point = {static_cast<double>(bound.offset),
                              static_cast<double>(truncated_square(bound.offset)),
                              static_cast<double>(middle)};
    for (std::size_t i = 0; i < point.size(); ++i) {
      total[i] += point[i];
      moment[0][i] += point[0] * point[i];
      moment[1][i] += point[1] * point[i];
    }
  }
  const auto covariance = [&](std::size_t i, std::size_t j) {
    return moment[i][j] - total[i] * total[j] / static_cast<double>(bounds.size());
  };
  const auto minor_of = [&](std::size_t i, std::size_t j) {
    return covariance(0, i) * covariance(1, j) - covariance(0, j) * covariance(1, i);
  };
  return {0, static_cast<std::int32_t>(std::lround(minor_of(2, 1) / minor_of(0, 1))),
          static_cast<std::int32_t>(std::lround(minor_of(0, 2) / minor_of(0, 1)))};
}

/// Adds the least constant with which the segment meets every bound, if there is one.
std::optional<Segment> complete(Segment segment, const std::vector<Bound>& bounds) {
  std::int64_t least = std::numeric_limits<std::int64_t>::min();
  std::int64_t most = std::numeric_limits<std::int64_t>::max();
  for (const Bound& bound : bounds) {
    const std::int64_t rest = interpolate(segment, bound.offset);
    least = std::max(least, bound.least - rest);
    most = std::min(most, bound.most - rest);
    if (least > most) return std::nullopt;
  }
  segment.constant = least;
  return segment;
}

/// Tries coefficients ever further from the estimate, which is worst where the function is flat.
std::optional<Segment> fit_segment(const std::vector<Bound>& bounds) {
  constexpr int furthest = 16;
  const Segment guess = estimate(bounds);
  for (int distance = 0; distance <= furthest; ++distance) {
    for (int linear = -distance; linear <= distance; ++linear) {
      const int rest = distance - std::abs(linear);
      for (const int quadratic : {-rest, rest}) {
        const Segment trial{0, guess.linear + linear, guess.quadratic + quadratic};
        if (const auto segment = complete(trial, bounds)) return segment;
      }
    }
  }
  return std::nullopt;
}

std::string fit_range(const Measure& measure, const Range& range) {
  std::string rows;
  for (Bits index = 0; index < Bits{1} << range.index_bits; ++index) {
    const auto segment = fit_segment(measure_segment(measure, range, index));
    if (!segment) {
      throw std::runtime_error(fmt::format("no quadratic fits {} in segment {} from {:#x}",
                                           range.opcode, index, range.argument(0)));
    }
    rows += fmt::format("{}{{{:#013x}, {:8}, {:7}}},", index % 2 == 0 ? "\n      " : " ",
                        segment->constant, segment->linear, segment->quadratic);
  }
  return rows;
}

}  // namespace

std::string fit_segments(const Measure& measure) {
  std::string text = R"(// The interpolator's coefficients, fitted to an NVIDIA H100.
// Printed by approx_fit, of tests/kit/emulator/approx.
#pragma once

#include "interpolator.hpp"

// Functions, since device code cannot read an array of the host's.
// clang-format off
namespace samebrot::approx {
)";
  const std::vector<Range> ranges = all_ranges();
  for (auto range = ranges.begin(); range != ranges.end();) {
    const std::string_view table = range->table;
    text += fmt::format("\nSAMEBROT_INLINE const Segment* {}_segments() {{\n", table);
    text += "  static constexpr Segment segments[] = {";
    for (; range != ranges.end() && range->table == table; ++range) {
      text += fit_range(measure, *range);
    }
    text += "\n  };\n  return segments;\n}\n";
  }
  return text + "\n}  // namespace samebrot::approx\n// clang-format on\n";
}

}  // namespace samebrot::approx::test
