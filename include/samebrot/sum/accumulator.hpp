// Sum: one two's-complement integer, wide enough for every value of a type (Kulisch's accumulator).
// Each word is added to on its own and whoever overflows it carries, so updates commute.
#pragma once

#include <cstdint>

#include "samebrot/compat.hpp"
#include "samebrot/sum/atomic.hpp"
#include "samebrot/sum/term.hpp"

namespace samebrot {

namespace detail {
template <class Real>
struct SumBins;
}  // namespace detail

/// The exact sum of up to 2^64 floats or doubles. Like a float, it starts with no value, so that it
/// can be __shared__: write `Sum<float> sum{};`, or set its bytes to zero.
template <class Real>
class Sum {
 public:
  SAMEBROT_INLINE void add(Real term) { add_term<detail::PlainUpdate>(term); }
  SAMEBROT_INLINE void add(const Sum& other) { merge<detail::PlainUpdate>(other); }

  /// For the threads of one GPU, in global or shared memory, or for the threads of the host.
  SAMEBROT_INLINE void atomic_add(Real term) { add_term<detail::AtomicUpdate>(term); }
  /// No thread may be changing `other`.
  SAMEBROT_INLINE void atomic_add(const Sum& other) { merge<detail::AtomicUpdate>(other); }

  /// The sum, rounded to nearest with ties to even. No thread may be changing it.
  [[nodiscard]] SAMEBROT_HOST_DEVICE Real value() const { return Term{value_bits()}.real(); }

 private:
  friend struct detail::SumBins<Real>;
  using Term = detail::Term<Real>;
  using Bits = typename Term::Bits;
  using Kinds = detail::TermKinds;

  static constexpr unsigned count_bits = 64;
  static constexpr unsigned word_count =
      (Term::infinite_exponent + Term::fraction_bits + count_bits + 31) / 32;

  /// Adds amount * 2^position units. The first call to change the sum returns true, and so may
  /// others.
  template <class Update>
  SAMEBROT_INLINE bool add_scaled(std::int64_t amount, unsigned position) {
    const unsigned shift = position % 32;
    std::uint32_t digit = static_cast<std::uint32_t>(amount) << shift;
    std::int64_t rest = amount >> (32 - shift);
    bool may_be_first = false;
    for (unsigned index = position / 32; index < word_count; ++index) {
      if (digit != 0) {
        const std::uint32_t old = Update::fetch_add(words_[index], digit);
        may_be_first = may_be_first || old == 0;
        rest += old + digit < digit ? 1 : 0;
      }
      if (rest == 0) break;
      digit = static_cast<std::uint32_t>(rest);
      rest >>= 32;
    }
    return may_be_first;
  }

  template <class Update>
  SAMEBROT_INLINE void add_term(Real x) {
    const Term term = Term::of(x);
    // Finite terms other than zero are all of one kind, so the first can note it for the rest.
    if (term.exponent() == Term::infinite_exponent || term.significand() == 0 ||
        add_scaled<Update>(term.significand(), term.exponent())) {
      Update::set_bits(kinds_, term.kinds());
    }
  }

  template <class Update>
  SAMEBROT_INLINE void merge(const Sum& other) {
    std::uint64_t carry = 0;
    for (unsigned index = 0; index < word_count; ++index) {
      carry += other.words_[index];
      const auto digit = static_cast<std::uint32_t>(carry);
      if (digit != 0) carry += Update::fetch_add(words_[index], digit);
      carry >>= 32;
    }
    Update::set_bits(kinds_, other.kinds_);
  }

  [[nodiscard]] SAMEBROT_HOST_DEVICE Bits value_bits() const {
    switch (kinds_ & Kinds::not_a_number) {
      case Kinds::not_a_number:
        return Term::infinity_bits | Bits{1} << (Term::fraction_bits - 1);
      case Kinds::positive_infinity:
        return Term::infinity_bits;
      case Kinds::negative_infinity:
        return Term::infinity_bits | Term::sign_bit;
      default:
        break;
    }
    unsigned lowest = 0;
    while (lowest < word_count && words_[lowest] == 0) ++lowest;
    if (lowest == word_count) return kinds_ == Kinds::any ? Term::sign_bit : 0;
    return (is_negative() ? Term::sign_bit : 0) | rounded_magnitude(lowest);
  }

  [[nodiscard]] SAMEBROT_INLINE bool is_negative() const {
    return (words_[word_count - 1] >> 31) != 0;
  }

  /// `lowest` is the index of the first word that is not zero.
  [[nodiscard]] SAMEBROT_HOST_DEVICE Bits rounded_magnitude(unsigned lowest) const {
    const auto word = [&](unsigned index) -> std::uint64_t {
      if (index >= word_count) return 0;
      if (!is_negative()) return words_[index];
      return ~words_[index] + (index <= lowest ? 1U : 0U);
    };
    const auto bits_from = [&](unsigned position) {
      const unsigned index = position / 32;
      const unsigned shift = position % 32;
      return word(index) >> shift | (word(index + 1) | word(index + 2) << 32) << (32 - shift);
    };

    unsigned highest = word_count - 1;
    while (word(highest) == 0) --highest;
    unsigned length = 32 * highest;
    for (std::uint64_t top = word(highest); top != 0; top >>= 1) ++length;

    constexpr unsigned digits = Term::fraction_bits + 1;
    const unsigned position = length > digits ? length - digits : 1;
    const unsigned half = position - 1;
    const std::uint64_t significand = bits_from(position);
    const bool beyond_half =
        lowest < half / 32 || (word(half / 32) & ((std::uint64_t{1} << half % 32) - 1)) != 0;
    const bool round_up = (bits_from(half) & 1) != 0 && (beyond_half || (significand & 1) != 0);
    // The significand's leading bit, and a carry out of it, add to the exponent.
    const std::uint64_t bits =
        (std::uint64_t{position - 1} << Term::fraction_bits) + significand + (round_up ? 1 : 0);
    return bits < Term::infinity_bits ? static_cast<Bits>(bits) : Term::infinity_bits;
  }

  std::uint32_t words_[word_count];
  std::uint32_t kinds_;
};

}  // namespace samebrot
