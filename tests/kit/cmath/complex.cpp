// std::complex keeps the special cases and the accuracy of the C library's functions, and gives the
// committed bits with every compiler that uses libstdc++.
#include <cmath>
#include <complex>
#include <cstdint>
#include <cstdio>
#include <limits>
#include <random>
#include <string>
#include <vector>

#include "samebrot/cmath/names/list.hpp"
#include "samebrot/math/bits.hpp"

namespace {

[[maybe_unused]] constexpr std::uint64_t committed_digest = 0x55dd'3ead'cd3c'fd29;
constexpr int most_ulps = 8;

using Wide = std::complex<long double>;

template <class Real>
std::vector<std::complex<Real>> samples() {
  using Limits = std::numeric_limits<Real>;
  const Real overflows = sizeof(Real) == sizeof(float) ? 89 : 710;
  std::vector<Real> edges = {Limits::quiet_NaN()};
  for (const Real size :
       {Real{0}, Limits::denorm_min(), Limits::min(), Real{0x1p-70}, Limits::epsilon(), Real{0.5},
        1 - Limits::epsilon(), Real{1}, 1 + Limits::epsilon(), Real{2}, Real{4}, Real{30},
        overflows, 2 * overflows, Real{0x1p70}, Limits::max(), Limits::infinity()}) {
    edges.insert(edges.end(), {size, -size});
  }
  std::vector<std::complex<Real>> all;
  for (const Real x : edges) {
    for (const Real y : edges) all.emplace_back(x, y);
  }
  std::mt19937_64 engine(1);
  const auto draw = [&](unsigned octaves) {
    const auto fraction = static_cast<Real>(static_cast<std::int64_t>(engine())) * Real{0x1p-63};
    return std::ldexp(fraction, static_cast<int>(engine() % (2 * octaves + 1) - octaves));
  };
  for (int turn = 0; turn < 2000; ++turn) {
    for (const unsigned octaves : {2U, 10U, unsigned{Limits::max_exponent - 1}}) {
      const Real x = draw(octaves);
      all.emplace_back(x, draw(octaves));
    }
    all.push_back(std::polar(Real{1}, draw(2)));
  }
  return all;
}

// Annex G leaves open the sign of a zero or an infinity that stands beside a NaN.
template <class Real>
bool agrees(Real part, long double exact, bool sign_is_open) {
  const auto right = static_cast<Real>(exact);
  if (std::isnan(right) || std::isnan(part)) return std::isnan(right) && std::isnan(part);
  if (sign_is_open) return std::abs(part) == std::abs(right);
  if (std::signbit(part) != std::signbit(right)) return false;
  const Real ulp = std::abs(right) - std::nextafter(std::abs(right), Real{-1});
  return part == right || (std::isfinite(right) && std::abs(part - exact) <= most_ulps * ulp);
}

class Judge {
 public:
  template <class Real>
  void record(std::complex<Real> result) {
    for (const Real part : {result.real(), result.imag()}) {
      digest_ = (digest_ ^ samebrot::detail::to_bits(samebrot::detail::canonical(part))) *
                0x9e37'79b9'7f4a'7c15;
      digest_ ^= digest_ >> 32;
    }
  }

  template <class Real>
  [[maybe_unused]] void compare(const std::string& name, std::complex<Real> z,
                                std::complex<Real> result, Wide exact) {
    const bool open = name == "pow" || std::isnan(z.real()) || std::isnan(z.imag()) ||
                      std::isnan(exact.real()) || std::isnan(exact.imag());
    if (agrees(result.real(), exact.real(), open) && agrees(result.imag(), exact.imag(), open)) {
      return;
    }
    ++faults_;
    std::printf("%s(%a, %a) is (%a, %a), not (%a, %a)\n", name.c_str(), z.real(), z.imag(),
                result.real(), result.imag(), static_cast<Real>(exact.real()),
                static_cast<Real>(exact.imag()));
  }

  bool is_content() const {
#if defined(__GLIBCXX__)
    std::printf("The digest is 0x%016llx\n", static_cast<unsigned long long>(digest_));
    if (digest_ != committed_digest) return false;
#endif
    return faults_ == 0;
  }

 private:
  std::uint64_t digest_ = 0;
  int faults_ = 0;
};

// The kit leaves long double to the C library. glibc's follows Annex G, and is the reference.
#if defined(__GLIBC__) && defined(__GLIBCXX__) && !defined(__CUDACC__)
#define SAMEBROT_COMPARE(name, z, result, exact) judge.compare(name, z, result, exact)
#else
#define SAMEBROT_COMPARE(name, z, result, exact)
#endif
#define SAMEBROT_CHECK(Real, name)                                                    \
  for (const std::complex<Real> z : all) {                                            \
    judge.record(std::complex<Real>(std::name(z)));                                   \
    SAMEBROT_COMPARE(#name, z, std::complex<Real>(std::name(z)), std::name(Wide(z))); \
  }

template <class Real>
void check(Judge& judge) {
  const std::vector<std::complex<Real>> all = samples<Real>();
  SAMEBROT_CMATH_COMPLEX(SAMEBROT_CHECK, Real)
  SAMEBROT_CHECK(Real, abs)
  SAMEBROT_CHECK(Real, arg)

  // The error of a power grows with its logarithm, so only the special cases are compared. In
  // those the argument of the exponential has a NaN.
  const Real infinity = std::numeric_limits<Real>::infinity();
  const std::vector<Real> parts = {0, -Real{0}, infinity, -infinity, infinity - infinity};
  for (const Real x : parts) {
    for (const Real y : parts) {
      for (const std::complex<Real> power : {std::complex<Real>(2), {-1, 0}, {0, 0}, {2, 1}}) {
        const std::complex<Real> z(x, y);
        SAMEBROT_COMPARE("pow", z, std::pow(z, power), std::pow(Wide(z), Wide(power)));
        judge.record(std::pow(z, power));
        judge.record(std::pow(z, power.real()));
      }
    }
  }
  for (std::size_t at = 1; at < all.size(); ++at) {
    judge.record(std::pow(all[at], all[at - 1]));
    judge.record(std::pow(all[at], all[at - 1].real()));
    judge.record(std::pow(all[at].real(), all[at - 1]));
    judge.record(std::proj(all[at]));
  }
}

}  // namespace

int main() {
  Judge judge;
  check<float>(judge);
  check<double>(judge);
  const bool has_special_cases = std::tanh(std::complex<float>(90, 1)).real() == 1 &&
                                 std::sqrt(std::complex<double>(-4, -0.0)).imag() == -2;
  return judge.is_content() && has_special_cases ? 0 : 1;
}
