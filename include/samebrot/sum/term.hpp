// A float or double as a whole number of units. The unit is half the type's smallest subnormal, so
// that the exponent field is the power of two as it stands.
#pragma once

#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "samebrot/compat.hpp"

namespace samebrot::detail {

/// What a sum must remember of its terms besides their total, as bits.
struct TermKinds {
  static constexpr std::uint32_t any = 1;
  static constexpr std::uint32_t not_negative_zero = 2;
  static constexpr std::uint32_t positive_infinity = 4;
  static constexpr std::uint32_t negative_infinity = 8;
  /// A NaN acts as the two infinities do together.
  static constexpr std::uint32_t not_a_number = positive_infinity | negative_infinity;
};

template <class Real>
struct Term {
  static_assert(std::is_same_v<Real, float> || std::is_same_v<Real, double>,
                "samebrot's sums are of float or double");
  using Bits = std::conditional_t<std::is_same_v<Real, float>, std::uint32_t, std::uint64_t>;
  using Signed = std::make_signed_t<Bits>;

  static constexpr unsigned fraction_bits = std::numeric_limits<Real>::digits - 1;
  static constexpr unsigned infinite_exponent = 2 * std::numeric_limits<Real>::max_exponent - 1;
  static constexpr Bits sign_bit = Bits{1} << (8 * sizeof(Bits) - 1);
  static constexpr Bits infinity_bits = Bits{infinite_exponent} << fraction_bits;

  Bits bits;

  SAMEBROT_INLINE static Term of(Real x) {
    Term term{};
    memcpy(&term.bits, &x, sizeof x);
    return term;
  }

  [[nodiscard]] SAMEBROT_INLINE Real real() const {
    Real x = 0;
    memcpy(&x, &bits, sizeof x);
    return x;
  }

  [[nodiscard]] SAMEBROT_INLINE Bits magnitude() const { return bits & ~sign_bit; }

  [[nodiscard]] SAMEBROT_INLINE unsigned exponent() const {
    return static_cast<unsigned>(magnitude() >> fraction_bits);
  }

  /// A finite term is significand() * 2^exponent() units.
  [[nodiscard]] SAMEBROT_INLINE Signed significand() const {
    // Where others gain their leading bit, a subnormal is doubled.
    constexpr Bits leading_bit = Bits{1} << fraction_bits;
    const auto size = static_cast<Signed>((bits & (leading_bit - 1)) +
                                          (magnitude() < leading_bit ? magnitude() : leading_bit));
    return static_cast<Signed>(bits) < 0 ? -size : size;
  }

  [[nodiscard]] SAMEBROT_INLINE std::uint32_t kinds() const {
    if (bits == sign_bit) return TermKinds::any;
    constexpr std::uint32_t ordinary = TermKinds::any | TermKinds::not_negative_zero;
    if (exponent() != infinite_exponent) return ordinary;
    if (bits == infinity_bits) return ordinary | TermKinds::positive_infinity;
    if (bits == (sign_bit | infinity_bits)) return ordinary | TermKinds::negative_infinity;
    return ordinary | TermKinds::not_a_number;
  }
};

}  // namespace samebrot::detail
