// The upper part of a product of large integers, which is nearly all of a deep orbit's work.
#pragma once

#include <gmpxx.h>

#include <cstdint>

namespace samebrot {

/// result = a b / 2^shift, cut toward zero. `result` is neither factor.
void cut_product(mpz_class& result, const mpz_class& a, const mpz_class& b, std::uint32_t shift);

/// From this many bits up, a product takes longer than handing it to another core.
std::uint32_t bits_worth_sharing();

/// Whether this CPU has the vectors that short_product() needs.
bool has_short_product();

/// The same without the lowest digits, which is half the work. False, with `result` unchanged, if
/// those could matter, or if GMP is quicker at this size.
bool short_product(mpz_class& result, const mpz_class& a, const mpz_class& b, std::uint32_t shift);

}  // namespace samebrot
