// speed.cu is compiled twice: with samebrot::cmath, and without.
#pragma once

#include "catalogue.hpp"

namespace samebrot::cmath_test {

/// The best of a few launches, in 10^9 calls a second.
double our_speed(const Overload& overload);
double cuda_speed(const Overload& overload);

}  // namespace samebrot::cmath_test
