// Decimals and wide numbers to and from GMP's integers, whose results no limb size can change.
// gmpxx's stream operators would need libgmpxx, which is not linked.
#pragma once

#include <gmpxx.h>

#include <cstdint>

#include "fractal/wide.hpp"
#include "scene/decimal.hpp"

namespace samebrot {

/// number * 2^bits, cut toward zero.
mpz_class to_fixed_point(const Decimal& number, std::uint32_t bits);

/// (x + i y) / 2^bits, each part cut toward zero.
fractal::Wide<double> to_wide(const mpz_class& x, const mpz_class& y, std::uint32_t bits);

/// The nearest double, halves away from zero; 0 below 2^-900.
double nearest_double(const Decimal& number);

/// The nearest wide number to 1 / (number * factor), for a positive number.
fractal::Wide<double> reciprocal(const Decimal& number, std::uint32_t factor);

}  // namespace samebrot
