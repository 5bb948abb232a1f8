#include "catalogue.hpp"

#include <cinttypes>
#include <cstdio>
#include <limits>
#include <map>

namespace samebrot::cmath_test {
namespace {

class Random {
 public:
  explicit Random(const std::string& seed) {
    for (const char letter : seed) state_ = state_ * 131 + static_cast<unsigned char>(letter);
  }
  std::uint64_t bits() { return math_test::scramble(state_ += math_test::golden_gamma); }
  int whole(int low, int high) {
    return low + static_cast<int>(bits() % static_cast<unsigned>(high - low + 1));
  }
  double between(double low, double high) {
    const double fraction = static_cast<double>(bits() >> 11) * 0x1p-53;
    return low + (high - low) * fraction;
  }
  /// From 2^low to 2^high, with all exponents alike.
  double size(int low, int high) {
    const double significand = between(1, 2);
    return significand * detail::power_of_two(whole(low, high - 1));
  }
  double sign() { return bits() % 2 == 0 ? 1 : -1; }

 private:
  std::uint64_t state_ = 0;
};

template <class Real>
std::vector<Real> edge_values(int arity) {
  using Limits = std::numeric_limits<Real>;
  const Real signalling = detail::from_bits(detail::Layout<Real>::infinity + 1);
  std::vector<Real> sizes = {0,
                             Limits::denorm_min(),
                             1,
                             3,
                             4,
                             Limits::max(),
                             Limits::infinity(),
                             detail::not_a_number<Real>()};
  if (arity < 3) {
    const Real wholes = 1 / Limits::epsilon();
    sizes.insert(sizes.end(),
                 {Limits::min(), 0.25, 0.5, 1.5, 2, 2.5, 8, 27, 1000, wholes - Real{0.5},
                  wholes + 1, 2 * wholes, Real{0.5} - Limits::epsilon() / 4,
                  1 - Limits::epsilon() / 2, 1 + Limits::epsilon(), signalling});
  }
  if (arity == 1) {
    for (int n = 5; n < 200; ++n) sizes.push_back(static_cast<Real>(n));
    for (int n = 2; n < 250; ++n) sizes.push_back(static_cast<Real>(n * n * n));
    Real power = 1;
    for (int n = 1; n <= 22; ++n) sizes.push_back(power *= 10);
  }
  std::vector<Real> values = sizes;
  for (const Real size : sizes) values.push_back(detail::negate_if(true, size));
  return values;
}

// Each draw is a statement of its own, since compilers order a call's arguments differently.
template <class Real>
Real draw(Random& random, const Overload& overload) {
  constexpr int digits = detail::Layout<Real>::digits;
  constexpr int bias = detail::Layout<Real>::bias;
  const int kind = random.whole(0, 9);
  const double sign = random.sign();
  const double nudge = random.sign() * 0x1p-2;
  const double small = nudge * random.size(-digits - 2, 1);
  switch (kind) {
    case 0:
      return real<Real>(random.bits());
    case 1:  // Subnormal, or nearly.
      return real<Real>(random.bits() >> (64 - digits - 2)) * static_cast<Real>(sign);
    case 2:
      return static_cast<Real>(sign * random.size(-digits - 10, digits + 10));
    case 3:
      return static_cast<Real>(sign * (1 + small));
    case 4:  // Near a multiple of 1/2.
      return static_cast<Real>(random.whole(-40, 40) * 0.5 + small);
    case 5:  // Near a multiple of pi/2.
      return static_cast<Real>(sign * std::floor(random.size(0, 34)) * detail::half_pi_hi);
    case 6:  // Up to where exponentials overflow and underflow.
      return static_cast<Real>(random.between(-1.2, 1.2) * bias * (nudge > 0 ? 1 : 0.125));
    default:
      return static_cast<Real>(random.between(overload.low, overload.high));
  }
}

template <class Real>
std::vector<Arguments> samples_of(const Overload& overload, std::size_t seeded_count) {
  using detail::to_bits;
  std::vector<Arguments> samples;
  const std::vector<Real> edges = edge_values<Real>(overload.arity);
  const std::vector<Real> unused = {0};
  for (const Real x : edges) {
    for (const Real y : overload.arity > 1 ? edges : unused) {
      for (const Real z : overload.arity > 2 ? edges : unused) {
        samples.push_back({to_bits(x), to_bits(y), to_bits(z)});
      }
    }
  }
  Random random(overload.name);
  for (std::size_t index = 0; index < seeded_count; ++index) {
    const Real x = detail::with_one_nan(draw<Real>(random, overload));
    Real y = detail::with_one_nan(draw<Real>(random, overload));
    const Real z = detail::with_one_nan(draw<Real>(random, overload));
    if (overload.function == Function::pow && index % 4 == 0) {
      y = static_cast<Real>(random.whole(-12, 12));
    } else if (overload.function == Function::pow && index % 4 == 1) {  // Any finite result.
      const double reach = random.between(-1.2, 1.05) * detail::Layout<Real>::bias;
      y = detail::with_one_nan(static_cast<Real>(reach / samebrot::log2(static_cast<double>(x))));
    }
    samples.push_back({to_bits(x), to_bits(y), to_bits(z)});
  }
  return samples;
}

template <class Real>
std::uint64_t evaluate(Function function, const Arguments& sample) {
  return detail::to_bits(
      call(function, real<Real>(sample.x), real<Real>(sample.y), real<Real>(sample.z)));
}

}  // namespace

std::vector<Overload> all_overloads() {
#define SAMEBROT_OVERLOADS(name, arity, low, high, float_bound, double_bound, ...) \
  {Function::name, true, "float " #name, arity, low, high, float_bound},           \
      {Function::name, false, "double " #name, arity, low, high, double_bound},
  return {SAMEBROT_CASES(SAMEBROT_OVERLOADS)};
}

std::vector<Arguments> test_samples(const Overload& overload, std::size_t seeded_count) {
  return overload.single ? samples_of<float>(overload, seeded_count)
                         : samples_of<double>(overload, seeded_count);
}

std::vector<Arguments> ordinary_samples(const Overload& overload, std::size_t count) {
  Random random(overload.name);
  const auto next = [&]() -> std::uint64_t {
    const double value = random.between(overload.low, overload.high);
    return overload.single ? detail::to_bits(static_cast<float>(value)) : detail::to_bits(value);
  };
  std::vector<Arguments> samples(count);
  for (Arguments& sample : samples) sample = {next(), next(), next()};
  return samples;
}

Results evaluate_on_cpu(const Overload& overload, const std::vector<Arguments>& samples) {
  Results results;
  results.reserve(samples.size());
  for (const Arguments& sample : samples) {
    results.push_back(overload.single ? evaluate<float>(overload.function, sample)
                                      : evaluate<double>(overload.function, sample));
  }
  return results;
}

bool digests_hold(Results (*evaluate)(const Overload&, const std::vector<Arguments>&)) {
  std::map<std::string, std::uint64_t> committed = {
#include "sample_digests.inc"
  };
  bool all = true;
  for (const Overload& overload : all_overloads()) {
    const std::uint64_t digest =
        math_test::digest(evaluate(overload, test_samples(overload, 16384)));
    if (digest == committed[overload.name]) continue;
    std::printf("{\"%s\", 0x%016" PRIx64 "},\n", overload.name.c_str(), digest);
    all = false;
  }
  return all;
}

}  // namespace samebrot::cmath_test
