// In plain C++, the CPU gives the committed bits, and every spelling reaches our functions.
#include <algorithm>
#include <cmath>

// <cmath> alone gives one global function of each name, so no overload need be chosen.
#if !defined(_LIBCPP_VERSION)
static void exponentiate(double* x) { std::transform(x, x + 1, x, exp); }
#else
static void exponentiate(double* x) { *x = exp(*x); }
#endif

#include "catalogue.hpp"
#include "spellings.hpp"

// As the helper_math.h of NVIDIA's samples has it.
inline float fminf(float x, float y) { return x < y ? x : y; }
inline float rsqrtf(float x) { return 1 / sqrtf(x); }

static int check_plain(float one) {
  double x = 78 * one;
  exponentiate(&x);
  SAMEBROT_SAME(+x, ours::exp(78.0 * one));
  SAMEBROT_EXPECT(fminf(rsqrtf(4 * one), one) == 0.5F);
  SAMEBROT_EXPECT(
      std::sqrt(4.0L * one) + std::hypot(3.0L * one, 4.0L) + std::ldexp(1.0L * one, 1) == 9);
  return check_all(one);
}

int main(int argc, char**) {
  using namespace samebrot::cmath_test;  // NOLINT(google-build-using-namespace)
  return passed("C++", check_plain(static_cast<float>(argc))) && digests_hold(evaluate_on_cpu) ? 0
                                                                                               : 1;
}
