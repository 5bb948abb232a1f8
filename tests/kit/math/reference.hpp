// The true value of a function, from MPFR.
#pragma once

#include <cstdint>

#include "functions.hpp"

namespace samebrot::math_test {

struct Verdict {
  /// The correctly rounded result, with samebrot's NaN.
  std::uint64_t nearest;
  /// In units of the true value's last place. Infinite for a wrong sign or a missed special value.
  double error;
};

Verdict judge(Overload overload, Arguments arguments, std::uint64_t result);

}  // namespace samebrot::math_test
