// Edge values, hard cases and seeded samples for each function.
#include "samples.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

namespace samebrot::math_test {
namespace {

template <class Real>
class Sampler {
 public:
  explicit Sampler(Function function) : function_(function) {}

  std::vector<Arguments> edges_and_seeded(std::size_t seeded_count) {
    std::vector<Arguments> samples;
    const std::vector<std::uint64_t> values = edge_values();
    const std::vector<std::uint64_t> unused = {0};
    for (const std::uint64_t x : values) {
      for (const std::uint64_t y : arity(function_) > 1 ? values : unused) {
        for (const std::uint64_t z : arity(function_) > 2 ? values : unused) {
          samples.push_back({x, y, z});
        }
      }
    }
    for (const double x : hard_cases()) samples.push_back({bits(x)});
    for (std::size_t round = 0; round < seeded_count / 8; ++round) {
      samples.push_back({any_bits(), any_bits(), any_bits()});
      samples.push_back(ordinary());
      for (int kind = 0; kind < 6; ++kind) samples.push_back(delicate(kind % 3));
    }
    return samples;
  }

  // Braces throughout, since only they fix the order in which random numbers are drawn.
  Arguments ordinary() {
    switch (function_) {
      case Function::sqrt:
      case Function::log:
      case Function::log2:
        return {bits(std::abs(scaled(-20, 20)))};
      case Function::pow:
        return {bits(uniform(0, 10)), bits(uniform(-10, 10))};
      default:
        return {bits(uniform(-10, 10)), bits(uniform(-10, 10)), bits(uniform(-10, 10))};
    }
  }

 private:
  using Limits = std::numeric_limits<Real>;
  static constexpr bool single = sizeof(Real) == sizeof(float);
  static constexpr int digits = Limits::digits;
  static constexpr int highest = Limits::max_exponent - 1;
  static constexpr int lowest_normal = Limits::min_exponent - 1;
  static constexpr int lowest = Limits::min_exponent - digits;
  static constexpr std::uint64_t sign = std::uint64_t{1} << (8 * sizeof(Real) - 1);

  static std::uint64_t bits(double x) { return detail::to_bits(static_cast<Real>(x)); }

  // Not ldexp, which some C libraries round wrongly into subnormals.
  static double times_power(double x, int exponent) {
    return x * detail::power_of_two(exponent / 2) * detail::power_of_two(exponent - exponent / 2);
  }

  [[nodiscard]] std::vector<std::uint64_t> edge_values() const {
    const std::uint64_t infinity = bits(std::numeric_limits<double>::infinity());
    const std::uint64_t quiet_nan = infinity | std::uint64_t{1} << (digits - 2) | 5;
    // The neighbours of infinity are the largest number and a signalling NaN.
    std::vector<double> centres = {1, Limits::min(), Limits::infinity()};
    if (arity(function_) < 3) {
      centres.insert(centres.end(), {0.5, 2, 3, 10, times_power(1, digits - 1),
                                     times_power(1, digits), 0x1p-27, 0x1p31, 0x1p-60});
    }
    if (arity(function_) == 2 && !single) centres.insert(centres.end(), {0x1p-400, 0x1p400});
    if (arity(function_) == 1) {
      for (const int exponent : {highest + 1, lowest_normal, lowest, lowest - 1, 256, 1280}) {
        centres.insert(centres.end(),
                       {1.0 * std::abs(exponent), std::numbers::ln2 * std::abs(exponent)});
      }
      for (int n = 1; n <= 8; ++n) centres.push_back(n * std::numbers::pi / 4);
      for (int exponent = lowest + 1; exponent <= highest; ++exponent) {
        centres.push_back(times_power(1, exponent));
      }
    }
    std::vector<std::uint64_t> values = {0, 1, quiet_nan};
    for (const double centre : centres) {
      values.insert(values.end(), {bits(centre) - 1, bits(centre), bits(centre) + 1});
    }
    const std::size_t positive_count = values.size();
    for (std::size_t index = 0; index < positive_count; ++index) {
      values.push_back(values[index] | sign);
    }
    return values;
  }

  // Floats whose result is all but a tie, and doubles that are all but a multiple of pi/2.
  [[nodiscard]] std::vector<double> hard_cases() const {
    if constexpr (single) {
      switch (function_) {
        case Function::exp:
          return {-0x1.d2259ap+3, 0x1.69a056p+1};
        case Function::exp2:
          return {-0x1.5a3f34p-21};
        case Function::log:
          return {0x1.b121a6p+76};
        case Function::log2:
          return {0x1.40f572p-2};
        case Function::sin:
          return {0x1.33333p+13, 0x1.487e0cp+103};
        case Function::cos:
          return {0x1.03b948p+21, 0x1.2b9622p+67};
        default:
          return {};
      }
    } else {
      if (function_ != Function::sin && function_ != Function::cos) return {};
      return {6381956970095103 * 0x1p797, 6411027962775774 * 0x1p-47};
    }
  }

  Arguments delicate(int kind) {
    switch (function_) {
      case Function::fma:
        return delicate_fma(kind);
      case Function::exp:
      case Function::exp2: {
        const double unit = function_ == Function::exp ? std::numbers::ln2 : 1;
        if (kind == 0) return {bits(scaled(-digits - 4, 0))};
        return {bits(unit * uniform(lowest - 2, kind == 1 ? highest + 2 : lowest_normal + 2))};
      }
      case Function::sqrt:
      case Function::log:
      case Function::log2:
        if (kind == 0) return {bits(1 + scaled(-digits, -2))};
        return {bits(kind == 1 ? uniform(0.5, 2) : std::abs(scaled(lowest, highest)))};
      case Function::sin:
      case Function::cos:
        if (kind == 0) return {nudged(std::trunc(scaled(0, 40)) * (std::numbers::pi / 2))};
        return {bits(kind == 1 ? scaled(-30, 34) : scaled(30, highest))};
      case Function::pow:
        return delicate_pow(kind);
      default:
        return delicate_atan2(kind);
    }
  }

  // Short significands make ties and exact results; a cancelling addend exposes the low product.
  Arguments delicate_fma(int kind) {
    const double x = shortened(scaled(lowest, highest));
    const int product_exponent =
        kind == 0 ? between(lowest - 4, lowest_normal + 4) : between(lowest_normal, highest + 1);
    const int y_exponent = std::clamp(product_exponent - std::ilogb(x), lowest, highest);
    const double y = shortened(scaled(y_exponent, y_exponent));
    if (kind == 1) return {bits(x), bits(y), nudged(-x * y)};
    const int z_exponent =
        std::clamp(product_exponent + between(-3 * digits, digits + 4), lowest, highest);
    return {bits(x), bits(y), bits(shortened(scaled(z_exponent, z_exponent)))};
  }

  // The result spans the whole range, which is hardest when the base is near 1.
  Arguments delicate_pow(int kind) {
    const double log2_result = uniform(lowest - 8, highest + 8);
    if (kind == 0) {
      const double x = scaled(lowest, highest);
      const double y = log2_result / (std::ilogb(x) + 0.5);
      return {bits(x), bits(x < 0 ? std::trunc(y) : y)};
    }
    const double excess = kind == 1 ? uniform(-0.3, 0.42) : scaled(1 - digits, -3);
    return {bits(1 + excess), bits(log2_result * std::numbers::ln2 * (1 / excess + 0.5))};
  }

  Arguments delicate_atan2(int kind) {
    const double x = kind == 0 ? scaled(lowest, highest) : scaled(-2, 2);
    if (kind == 2) return {nudged(x * (between(-4, 4) / 2.0)), bits(x)};
    return {bits(x * (kind == 0 ? scaled(-70, 70) : scaled(-3, 2))), bits(x)};
  }

  std::uint64_t next() { return scramble(state_ += golden_gamma); }
  std::uint64_t any_bits() { return next() & (sign | (sign - 1)); }
  int between(int low, int high) {
    return low + static_cast<int>(next() % static_cast<std::uint64_t>(high - low + 1));
  }
  double uniform(double low, double high) {
    return low + (high - low) * (static_cast<double>(next() >> 11) * 0x1p-53);
  }

  // Of either sign, with an exponent from this range.
  double scaled(int low, int high) {
    const int exponent = between(low, high);
    const double significand = uniform(1, 2);
    return times_power(next() % 2 == 0 ? significand : -significand, exponent);
  }

  double shortened(double x) {
    const std::uint64_t kept = bits(x) & ~std::uint64_t{0} << between(0, digits - 1);
    const auto result = static_cast<double>(real<Real>(kept));
    return result == 0 ? x : result;
  }

  // x or a neighbour.
  std::uint64_t nudged(double x) { return bits(x) ^ next() % 4; }

  Function function_;
  std::uint64_t state_ = 0;
};

}  // namespace

std::vector<Arguments> test_samples(Overload overload, std::size_t seeded_count) {
  return overload.single ? Sampler<float>(overload.function).edges_and_seeded(seeded_count)
                         : Sampler<double>(overload.function).edges_and_seeded(seeded_count);
}

std::vector<Arguments> ordinary_samples(Overload overload, std::size_t count) {
  Sampler<float> floats(overload.function);
  Sampler<double> doubles(overload.function);
  std::vector<Arguments> samples(count);
  for (Arguments& sample : samples) {
    sample = overload.single ? floats.ordinary() : doubles.ordinary();
  }
  return samples;
}

}  // namespace samebrot::math_test
