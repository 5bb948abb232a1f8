// An owned GMP integer. Only integer operations are used, whose results no limb size can change.
#pragma once

#include <gmp.h>

#include <cstdint>

#include "fractal/wide.hpp"
#include "scene/decimal.hpp"

namespace samebrot {

class BigInteger {
 public:
  BigInteger() { mpz_init(value_); }
  BigInteger(BigInteger&& other) noexcept : BigInteger() { mpz_swap(value_, other.value_); }
  BigInteger& operator=(BigInteger&& other) noexcept {
    mpz_swap(value_, other.value_);
    return *this;
  }
  ~BigInteger() { mpz_clear(value_); }

  mpz_ptr get() { return value_; }
  [[nodiscard]] mpz_srcptr get() const { return value_; }

 private:
  mpz_t value_;
};

/// number * 2^bits, cut toward zero.
BigInteger to_fixed_point(const Decimal& number, std::uint32_t bits);

/// (x + i y) / 2^bits, each part cut toward zero.
fractal::Wide<double> to_wide(const BigInteger& x, const BigInteger& y, std::uint32_t bits);

/// The nearest double, halves away from zero; 0 below 2^-900.
double nearest_double(const Decimal& number);

/// The nearest wide number to 1 / (number * factor), for a positive number.
fractal::Wide<double> reciprocal(const Decimal& number, std::uint32_t factor);

}  // namespace samebrot
