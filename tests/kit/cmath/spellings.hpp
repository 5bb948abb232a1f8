// Every way of writing a call reaches our function, and code that uses the same names for its own
// ends still means what it did. Each check returns the line of its first failure, or 0.
#pragma once

#include <math.h>  // NOLINT(modernize-deprecated-headers)

#include <cmath>
#include <cstdio>
#include <type_traits>

#include "samebrot/cmath/functions.hpp"

#define SAMEBROT_EXPECT(...) \
  if (!(__VA_ARGS__)) return __LINE__
#define SAMEBROT_SAME(call, expected)                                \
  static_assert(std::is_same_v<decltype(call), decltype(expected)>); \
  SAMEBROT_EXPECT(samebrot::detail::to_bits(call) == samebrot::detail::to_bits(expected))

namespace ours = samebrot::cmath;

inline bool passed(const char* where, int line) {
  if (line != 0) std::printf("In %s, the check at line %d fails\n", where, line);
  return line == 0;
}

struct Logger {
  SAMEBROT_HOST_DEVICE explicit Logger(int value) : exp(value) {}
  SAMEBROT_HOST_DEVICE int log(int level, int more) const { return exp + level + more; }
  int exp;
};

struct Vector {
  float x;
};
SAMEBROT_HOST_DEVICE inline Vector pow(Vector v, int) { return {v.x + 1}; }
SAMEBROT_HOST_DEVICE inline Vector fmaxf(Vector v, Vector) { return v; }
SAMEBROT_HOST_DEVICE inline float norm(Vector v) { return v.x; }
SAMEBROT_HOST_DEVICE inline int pow(int, int) { return 42; }

namespace mine {
SAMEBROT_HOST_DEVICE inline float exp(float) { return 7; }
SAMEBROT_HOST_DEVICE inline float expf(float) { return 8; }
}  // namespace mine

SAMEBROT_HOST_DEVICE inline int check_own_names() {
  const int sin(3);
  SAMEBROT_EXPECT(Logger(1).log(2, sin) == 6);
  SAMEBROT_EXPECT(norm(fmaxf(pow(Vector{1}, 2), Vector{9})) == 2);
  SAMEBROT_EXPECT(pow(2, 3) == 42);
  SAMEBROT_EXPECT(mine::exp(1) + mine::expf(1) == 15);
  return 0;
}

// Libraries agree with ours on most arguments, so callers try many.
SAMEBROT_HOST_DEVICE inline int check_spellings(float x, double d, int n) {
  const double wide = x;
  const double whole = n;
  SAMEBROT_SAME(expf(x), ours::exp(x));
  SAMEBROT_SAME(::exp(x), ours::exp(x));
  SAMEBROT_SAME(std::exp(x), ours::exp(x));
  SAMEBROT_SAME(exp(d), ours::exp(d));
  SAMEBROT_SAME((std::exp)(d), ours::exp(d));
  SAMEBROT_SAME(std::exp(n), ours::exp(whole));
  SAMEBROT_SAME(std::erfc(n), ours::erfc(whole));
  SAMEBROT_SAME(std::erfcf(x), ours::erfc(x));
  SAMEBROT_SAME(pow(d, 2), d * d);
  SAMEBROT_SAME(pow(d, 5), ours::pow(d, 5.0));
  SAMEBROT_SAME(pow(x, n), ours::pow(wide, whole));
  SAMEBROT_SAME(std::pow(x, d), ours::pow(wide, d));
  SAMEBROT_SAME(powf(x, 3), ours::pow(x, 3.0F));
  SAMEBROT_SAME(std::atan2(n, x), ours::atan2(whole, wide));
  SAMEBROT_SAME(fmin(d - d, -0.0F), -0.0);
  SAMEBROT_SAME(fmaxf(-(x - x), 0), 0.0F);

  float (*const by_address)(float) = expf;
  double (*const chosen)(double) = std::erfc;
  SAMEBROT_SAME(by_address(x), ours::exp(x));
  SAMEBROT_SAME(chosen(d), ours::erfc(d));

#if defined(__CUDACC__)
  SAMEBROT_SAME(rsqrt(x), ours::rsqrt(x));
  SAMEBROT_SAME(erfinv(d / 8), ours::erfinv(d / 8));
  SAMEBROT_SAME(erfinv(x / 8), ours::erfinv(x / 8));
  SAMEBROT_SAME(j0(d), ours::j0(d));
  SAMEBROT_SAME(exp10(x), ours::exp10(x));
  SAMEBROT_SAME(normcdf(d), ours::normcdf(d));
  SAMEBROT_SAME(norm3df(x, x, 1), ours::norm3d(x, x, 1.0F));
  SAMEBROT_SAME(min(x - x, -0.0F), -0.0F);
#endif
  return 0;
}

// `one` is a 1 that the compiler cannot see. None of these results is the correctly rounded one,
// which a compiler that folded the call by itself would give.
SAMEBROT_HOST_DEVICE inline int check_literals(float one) {
  constexpr float at_compile_time = std::exp(0x1.4ce7a6p+2F);
  constexpr double root = std::sqrt(2.0) + std::sin(1e22);
  SAMEBROT_SAME(+at_compile_time, ours::exp(0x1.4ce7a6p+2F * one));
  SAMEBROT_SAME(expf(0x1.4ce7a6p+2F), +at_compile_time);
  SAMEBROT_SAME(exp(78), ours::exp(78.0 * one));
  SAMEBROT_SAME(atan2(1.0, 2.0), ours::atan2(1.0 * one, 2.0));
  SAMEBROT_SAME(+root, ours::sqrt(2.0 * one) + ours::sin(1e22 * one));
  return 0;
}

SAMEBROT_HOST_DEVICE inline int check_all(float one) {
  int line = check_own_names();
  if (line == 0) line = check_literals(one);
  for (int step = 1; step < 2000 && line == 0; ++step) {
    line =
        check_spellings(one * static_cast<float>(step) / 301, one * step / 299.0, step % 80 - 50);
  }
  return line;
}
