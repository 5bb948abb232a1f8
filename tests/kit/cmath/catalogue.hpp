// The cases as values, their samples, and where to evaluate them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "cases.hpp"

namespace samebrot::cmath_test {

struct Overload {
  Function function;
  bool single;
  std::string name;  // As in "float exp".
  int arity;
  double low;
  double high;
  double bound;

  std::string bare_name() const { return name.substr(name.find(' ') + 1); }
};

/// Each function in float, then in double.
std::vector<Overload> all_overloads();

/// Every combination of the edge values, then seeded samples from the whole range, from the usual
/// one, and from where errors hide. They are made by exact arithmetic, so every build gets the
/// same.
std::vector<Arguments> test_samples(const Overload& overload, std::size_t seeded_count);
std::vector<Arguments> ordinary_samples(const Overload& overload, std::size_t count);

Results evaluate_on_cpu(const Overload& overload, const std::vector<Arguments>& samples);

/// Prints each overload whose digest is not the committed one, and returns whether there was none.
bool digests_hold(Results (*evaluate)(const Overload&, const std::vector<Arguments>&));

/// Where lgamma and the Bessel functions cross zero again and again, only their absolute error is
/// small. Results below this size are judged as if they had it.
SAMEBROT_MATH_INLINE double least_size(Function function, double x, int order = 0) {
  using F = Function;
  if (function == F::lgamma) return x < -2 ? 1 : 0;
  const bool any_order = function == F::jn || function == F::yn;
  if (!any_order && (function < F::j0 || function > F::y1)) return 0;
  const double size = detail::magnitude(x);
  const bool waves = size > 0.5 && (!any_order || size > order);
  return waves ? 1 / samebrot::sqrt(1 + size) : 0;
}

}  // namespace samebrot::cmath_test
