// The functions of samebrot/cmath.hpp as samebrot::cmath::exp and so on, with the usual names left
// alone. Each takes floats or doubles, all of one type.
#pragma once

#include "samebrot/cmath/bessel.hpp"
#include "samebrot/cmath/erf.hpp"
#include "samebrot/cmath/exact.hpp"
#include "samebrot/cmath/exp.hpp"
#include "samebrot/cmath/gamma.hpp"
#include "samebrot/cmath/hyperbolic.hpp"
#include "samebrot/cmath/inverse_trigonometric.hpp"
#include "samebrot/cmath/log.hpp"
#include "samebrot/cmath/pow.hpp"
#include "samebrot/cmath/remainder.hpp"
#include "samebrot/cmath/roots.hpp"
#include "samebrot/cmath/trigonometric.hpp"
