// The sum of an array. Terms are cut into pieces so short that many add up in one integer, a bin,
// with no carry and no branch. Only the bins' totals go into a Sum.
#pragma once

#include <cstddef>
#include <cstdint>

#include "samebrot/compat.hpp"
#include "samebrot/sum/accumulator.hpp"

namespace samebrot {
namespace detail {

template <class Real>
struct SumBins {
  using Bits = typename Term<Real>::Bits;

  static constexpr unsigned piece_bits = 16;
  static constexpr unsigned pieces = sizeof(Real) / 2;
  /// Bin i counts in steps of 2^(i * spacing) units.
  static constexpr unsigned spacing = 2 * sizeof(Real);
  static constexpr unsigned count =
      (Term<Real>::infinite_exponent + (pieces - 1) * piece_bits) / spacing + 1;
  /// A double's last piece is the largest, and has 20 bits and a sign.
  static constexpr unsigned terms_per_32_bit_bin = 1U << 11;

  /// Calls add(&bins[i * stride], piece) for each piece and its bin i. The pieces of an infinity or
  /// a NaN mean nothing, and its kind overrules them.
  template <unsigned stride, class Bin, class Add>
  SAMEBROT_INLINE static void cut(Term<Real> term, Bin* bins, const Add& add) {
    constexpr unsigned step = piece_bits / spacing * stride;
    constexpr unsigned last = pieces - 1;
    Bin* const first = bins + term.exponent() / spacing * stride;
    const unsigned shift = term.exponent() % spacing;
    const Bits shifted = static_cast<Bits>(term.significand()) << shift;
    for (unsigned piece = 0; piece < last; ++piece) {
      add(first + piece * step, static_cast<std::int32_t>(shifted >> piece * piece_bits & 0xffff));
    }
    if constexpr (sizeof(Real) == sizeof(float)) {
      add(first + last * step, static_cast<std::int32_t>(shifted) >> piece_bits);
    } else {  // The shift has pushed bits out of the top.
      const auto high = static_cast<std::int32_t>(term.significand() >> 32);
      add(first + last * step, high >> (piece_bits - shift));
    }
  }

  template <class Update>
  SAMEBROT_INLINE static void add_bin(Sum<Real>& sum, unsigned bin, std::int64_t total) {
    sum.template add_scaled<Update>(total, bin * spacing);
  }

  template <class Update>
  SAMEBROT_INLINE static void add_kinds(Sum<Real>& sum, std::uint32_t kinds) {
    Update::set_bits(sum.kinds_, kinds);
  }
};

}  // namespace detail

/// Adds up to 2^43 values to `total`, on the calling thread, and faster than one by one.
template <class Real>
SAMEBROT_HOST_DEVICE void add_array(Sum<Real>& total, const Real* values, std::size_t count) {
  using Bins = detail::SumBins<Real>;
  std::int64_t bins[Bins::count] = {};
  std::uint32_t kinds = 0;
  for (std::size_t index = 0; index < count; ++index) {
    const auto term = detail::Term<Real>::of(values[index]);
    kinds |= term.kinds();
    Bins::template cut<1>(term, bins, [](std::int64_t* bin, std::int32_t piece) { *bin += piece; });
  }
  for (unsigned bin = 0; bin < Bins::count; ++bin) {
    Bins::template add_bin<detail::PlainUpdate>(total, bin, bins[bin]);
  }
  Bins::template add_kinds<detail::PlainUpdate>(total, kinds);
}

/// The exact sum of up to 2^43 values, rounded once, on the calling thread.
template <class Real>
[[nodiscard]] SAMEBROT_HOST_DEVICE Real sum(const Real* values, std::size_t count) {
  Sum<Real> total{};
  add_array(total, values, count);
  return total.value();
}

}  // namespace samebrot
