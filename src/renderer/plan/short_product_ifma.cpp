// A schoolbook product in digits of 52 bits, eight columns at a time, with AVX-512 IFMA.
#include <immintrin.h>

#include <algorithm>
#include <array>
#include <cstddef>

#include "plan/cut_product.hpp"

// By function and not by flag, so that no inline function of a header is built with these.
#define SAMEBROT_IFMA __attribute__((target("avx512f,avx512bw,avx512vbmi,avx512ifma")))

// NOLINTBEGIN(portability-simd-intrinsics): xsimd has no IFMA.
namespace samebrot {
namespace {

constexpr int digit_bits = 52;
constexpr std::int64_t digit_mask = (std::int64_t{1} << digit_bits) - 1;
/// A block is the eight digits of one vector.
constexpr std::ptrdiff_t block_digits = 8, block_bytes = 52;
/// GMP is quicker outside these. The longest keeps a column's sum within 63 bits.
constexpr std::ptrdiff_t fewest_bytes = 88, most_blocks = 127;
constexpr __mmask8 all_lanes = 0xff;

template <class Source>
constexpr std::array<std::uint8_t, 64> shuffle_from(Source source) {
  std::array<std::uint8_t, 64> order{};
  for (int byte = 0; byte < 64; ++byte) order[byte] = static_cast<std::uint8_t>(source(byte));
  return order;
}
// Two digits fill 13 bytes, and the second starts in the middle of one.
constexpr auto spread = shuffle_from([](int byte) { return byte / 8 * 13 / 2 + byte % 8; });
constexpr auto gather = shuffle_from([](int byte) { return byte / 13 * 16 + byte % 13; });

std::ptrdiff_t bytes_in(const mpz_class& value) {
  return static_cast<std::ptrdiff_t>(mpz_size(value.get_mpz_t()) * sizeof(mp_limb_t));
}

SAMEBROT_IFMA __m512i shuffled(__m512i bytes, const std::array<std::uint8_t, 64>& order) {
  return _mm512_maskz_permutexvar_epi8(~__mmask64{}, _mm512_loadu_si512(order.data()), bytes);
}

/// Each lane takes the one below it, and the first takes the last of `before`.
SAMEBROT_IFMA __m512i moved_up(__m512i lanes, __m512i before) {
  return _mm512_maskz_alignr_epi64(all_lanes, lanes, before, block_digits - 1);
}

/// A magnitude, with zeros on either side so that a block may overhang it.
class Digits {
 public:
  SAMEBROT_IFMA explicit Digits(const mpz_class& value)  // NOLINT(*-member-init)
      : count_((bytes_in(value) * 8 + digit_bits - 1) / digit_bits) {
    const auto* bytes = reinterpret_cast<const char*>(mpz_limbs_read(value.get_mpz_t()));
    __m512i* block = blocks_ + 2;
    blocks_[0] = blocks_[1] = _mm512_setzero_si512();
    for (std::ptrdiff_t at = 0, end = bytes_in(value); at < end; at += block_bytes) {
      const __mmask64 present = (__mmask64{1} << std::min(end - at, block_bytes)) - 1;
      const __m512i words = shuffled(_mm512_maskz_loadu_epi8(present, bytes + at), spread);
      *block++ = _mm512_mask_srli_epi64(words, 0xaa, words, 4) & digit_mask;
    }
    *block = _mm512_setzero_si512();
  }

  [[nodiscard]] std::ptrdiff_t count() const { return count_; }
  [[nodiscard]] const long long* from(std::ptrdiff_t digit) const {
    return reinterpret_cast<const long long*>(blocks_ + 2) + digit;
  }

 private:
  __m512i blocks_[most_blocks + 3];
  std::ptrdiff_t count_;
};

/// The sums of the lower and of the upper halves of the digits' products.
struct Columns {
  __m512i low, high;
};

SAMEBROT_IFMA Columns sum_columns(const Digits& a, const Digits& b, std::ptrdiff_t first) {
  // Separate sums hide the multiplier's latency.
  Columns sums[4] = {};
  const std::ptrdiff_t end = std::min(a.count(), first + block_digits);
  for (std::ptrdiff_t row = std::max<std::ptrdiff_t>(first - b.count() + 1, 0); row < end;) {
#pragma GCC unroll 4
    for (Columns& sum : sums) {
      const __m512i one = _mm512_set1_epi64(*a.from(row));
      const __m512i eight = _mm512_loadu_si512(b.from(first - row++));
      sum = {_mm512_madd52lo_epu64(sum.low, one, eight),
             _mm512_madd52hi_epu64(sum.high, one, eight)};
    }
  }
  return {sums[0].low + sums[1].low + sums[2].low + sums[3].low,
          sums[0].high + sums[1].high + sums[2].high + sums[3].high};
}

/// Turns blocks of columns into digits, from the lowest up.
class Carrier {
 public:
  SAMEBROT_IFMA __m512i next(const Columns& columns) {
    const __m512i sums = columns.low + moved_up(columns.high, high_);
    const __m512i excess = sums >> digit_bits;
    const __m512i digits = (sums & digit_mask) + moved_up(excess, excess_);
    high_ = columns.high;
    excess_ = excess;

    // Each is now at most one carry too large. Adding the masks runs those through full digits.
    const __m512i full = _mm512_set1_epi64(digit_mask);
    const unsigned overflows = _mm512_cmpgt_epi64_mask(digits, full);
    const unsigned passes_on = _mm512_cmpeq_epi64_mask(digits, full);
    const unsigned carried = (2 * overflows + passes_on + carry_) ^ passes_on;
    carry_ = carried >> block_digits;
    return _mm512_mask_sub_epi64(digits, static_cast<__mmask8>(carried), digits, full) & full;
  }

 private:
  __m512i high_{}, excess_{};
  unsigned carry_ = 0;
};

SAMEBROT_IFMA void store_packed(char* bytes, __m512i digits) {
  const __m512i swapped = _mm512_maskz_shuffle_epi32(0xffff, digits, _MM_PERM_BADC);
  const __m512i lower = digits | _mm512_maskz_slli_epi64(all_lanes, swapped, digit_bits);
  const __m512i pairs = _mm512_mask_srli_epi64(lower, 0xaa, digits, 64 - digit_bits);
  _mm512_storeu_si512(bytes, shuffled(pairs, gather));
}

SAMEBROT_IFMA bool multiply(mpz_class& result, const mpz_class& a, const mpz_class& b,
                            std::uint32_t shift) {
  const Digits left(a);
  const Digits right(b);
  const std::ptrdiff_t first = shift / digit_bits - 2;
  const std::ptrdiff_t end = left.count() + right.count();
  if (first >= end) return false;

  mp_limb_t limbs[(2 * most_blocks + 2) * block_bytes / sizeof(mp_limb_t)];
  auto* const bytes = reinterpret_cast<char*>(limbs);
  std::ptrdiff_t size = 0;
  Carrier carrier;
  for (std::ptrdiff_t column = first; column < end; column += block_digits, size += block_bytes) {
    const __m512i digits = carrier.next(sum_columns(left, right, column));
    // What is left out adds less than 2^12 to the second digit, which is cut off if it has room.
    if (column == first && digits[1] >= digit_mask - (1 << 12)) return false;
    store_packed(bytes + size, digits);
  }
  std::fill_n(bytes + size, sizeof(mp_limb_t), 0);

  const mp_size_t count = size / static_cast<mp_size_t>(sizeof(mp_limb_t)) + 1;
  mpz_t product;
  mpz_roinit_n(product, limbs, sgn(a) == sgn(b) ? count : -count);
  mpz_tdiv_q_2exp(result.get_mpz_t(), product, shift - first * digit_bits);
  return true;
}

}  // namespace

bool has_short_product() {
  return __builtin_cpu_supports("avx512ifma") && __builtin_cpu_supports("avx512vbmi") &&
         __builtin_cpu_supports("avx512bw");
}

bool short_product(mpz_class& result, const mpz_class& a, const mpz_class& b, std::uint32_t shift) {
  const auto suits = [](const mpz_class& factor) {
    return bytes_in(factor) >= fewest_bytes && bytes_in(factor) <= most_blocks * block_bytes;
  };
  return suits(a) && suits(b) && shift >= 2 * digit_bits && multiply(result, a, b, shift);
}

}  // namespace samebrot
// NOLINTEND(portability-simd-intrinsics)
