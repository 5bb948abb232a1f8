// The vector kernels of float and double instructions that round to nearest.
#pragma once

#include <cmath>

#include "isa/vector_integers.hpp"

namespace samebrot::isa {
namespace {

template <class Real>
constexpr Word<Real> sign_bit = Word<Real>{1} << (bits_of<Real> - 1);

template <class Real>
bool is_unordered(Real a, Real b) {
  return (a != a) | (b != b);
}

template <bool flushes, class Real>
Real flushed(Real a) {
  if constexpr (flushes) {
    const std::uint32_t bits = to_word(a);
    return std::bit_cast<float>((bits & 0x7f80'0000) == 0 ? bits & sign_bit<float> : bits);
  } else {
    return a;
  }
}

inline std::uint32_t with_gpu_nan(float a) {
  return (to_word(a) | all_if<std::uint32_t>(a != a)) & ~(all_if<std::uint32_t>(a != a) << 31);
}

// A double's NaN depends on the sources, and flushing on more bits than a float has.
template <bool flushes, class Real>
auto finished(Real a) {
  if constexpr (std::is_same_v<Real, double>) {
    return UnlessNan{a};
  } else if constexpr (flushes) {
    return Tentative<std::uint32_t>{
        with_gpu_nan(flushed<true>(a)),
        all_if<std::uint32_t>((to_word(a) & ~sign_bit<float>) == 0x0080'0000)};
  } else {
    return with_gpu_nan(a);
  }
}

template <auto function, bool flushes, class... Reals>
auto on_gpu(Reals... sources) {
  return finished<flushes>(function(flushed<flushes>(sources)...));
}

template <class Real>
Real extreme(bool a_wins, Real a, Real b, Word<Real> if_equal) {
  const Word<Real> takes_a = all_if<Word<Real>>(a_wins) | all_if<Word<Real>>(b != b);
  return std::bit_cast<Real>(choose(a == b, if_equal, blend(takes_a, to_word(a), to_word(b))));
}

// clang-format off
template <class Real> Real quotient(Real a, Real b) { return a / b; }
template <class Real> Real reciprocal(Real a) { return 1 / a; }
template <class Real> Real root(Real a) { return std::sqrt(a); }
template <class Real> Real opposite(Real a) { return -a; }
template <class Real> Real size(Real a) { return std::abs(a); }
template <class Real> Real lower(Real a, Real b) { return extreme(a < b, a, b, to_word(a) | to_word(b)); }
template <class Real> Real upper(Real a, Real b) { return extreme(a > b, a, b, to_word(a) & to_word(b)); }
template <class Real> bool is_apart(Real a, Real b) { return (a < b) | (a > b); }
// clang-format on

template <auto relation, bool expected, bool flushes, class Real>
bool test(Real a, Real b) {
  return relation(flushed<flushes>(a), flushed<flushes>(b)) == expected;
}

template <class Real, bool flushes>
Kernel float_comparison_kernel(Form form) {
  // An unordered comparison is the opposite of an ordered one.
  static constexpr Kernel kernels[] = {vectorized<test<is_eq<Real>, true, flushes, Real>>,
                                       vectorized<test<is_apart<Real>, true, flushes, Real>>,
                                       vectorized<test<is_lt<Real>, true, flushes, Real>>,
                                       vectorized<test<is_le<Real>, true, flushes, Real>>,
                                       vectorized<test<is_gt<Real>, true, flushes, Real>>,
                                       vectorized<test<is_ge<Real>, true, flushes, Real>>,
                                       vectorized<test<is_apart<Real>, false, flushes, Real>>,
                                       vectorized<test<is_eq<Real>, false, flushes, Real>>,
                                       vectorized<test<is_ge<Real>, false, flushes, Real>>,
                                       vectorized<test<is_gt<Real>, false, flushes, Real>>,
                                       vectorized<test<is_le<Real>, false, flushes, Real>>,
                                       vectorized<test<is_lt<Real>, false, flushes, Real>>,
                                       vectorized<test<is_unordered<Real>, false, false, Real>>,
                                       vectorized<test<is_unordered<Real>, true, false, Real>>};
  return kernels[form.mode];
}

/// `Processor` has a correct `fma`.
template <class Processor, class Real, bool flushes>
Kernel float_kernel(Form form) {
  if (form.op == Op::setp) return float_comparison_kernel<Real, flushes>(form);
  if (form.mode != 0 || form.rounding != Rounding::nearest_even) return nullptr;
  switch (form.op) {
    case Op::add:
      return vectorized<on_gpu<sum<Real>, flushes, Real, Real>>;
    case Op::sub:
      return vectorized<on_gpu<difference<Real>, flushes, Real, Real>>;
    case Op::mul:
      return vectorized<on_gpu<product<Real>, flushes, Real, Real>>;
    case Op::fma:
      return vectorized<on_gpu<Processor::template fma<Real>, flushes, Real, Real, Real>>;
    case Op::div:
      return vectorized<on_gpu<quotient<Real>, flushes, Real, Real>>;
    case Op::rcp:
      return vectorized<on_gpu<reciprocal<Real>, flushes, Real>>;
    case Op::sqrt:
      return vectorized<on_gpu<root<Real>, flushes, Real>>;
    case Op::neg:
      return vectorized<on_gpu<opposite<Real>, flushes, Real>>;
    case Op::abs:
      return vectorized<on_gpu<size<Real>, flushes, Real>>;
    case Op::min:
      return vectorized<on_gpu<lower<Real>, flushes, Real, Real>>;
    case Op::max:
      return vectorized<on_gpu<upper<Real>, flushes, Real, Real>>;
    default:
      return nullptr;
  }
}

template <auto function, class... Pairs>
SAMEBROT_MATH_INLINE std::uint64_t on_float_pairs(Pairs... sources) {
  const auto half = [](std::uint64_t bits) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  };
  return packed<std::uint64_t>(with_gpu_nan(function(half(sources)...)),
                               with_gpu_nan(function(half(sources >> 32)...)));
}

template <class Processor>
Kernel float_pair_kernel(Form form) {
  using Pair = std::uint64_t;
  if (form.ftz != 0 || form.rounding != Rounding::nearest_even) return nullptr;
  if (form.op == Op::add) return vectorized<on_float_pairs<sum<float>, Pair, Pair>>;
  if (form.op == Op::sub) return vectorized<on_float_pairs<difference<float>, Pair, Pair>>;
  if (form.op == Op::mul) return vectorized<on_float_pairs<product<float>, Pair, Pair>>;
  if (form.op != Op::fma) return nullptr;
  return vectorized<on_float_pairs<Processor::template fma<float>, Pair, Pair, Pair>>;
}

template <Rounding rounding, class Real>
Real whole(Real a) {
  if constexpr (rounding == Rounding::nearest_even) return std::nearbyint(a);
  if constexpr (rounding == Rounding::toward_zero) return std::trunc(a);
  if constexpr (rounding == Rounding::down) return std::floor(a);
  if constexpr (rounding == Rounding::up) return std::ceil(a);
}

// Leaves what a signed integer cannot hold, and negative numbers if `To` is unsigned, to the scalar
// kernel.
template <Rounding rounding, class To, class Real>
Tentative<Word<To>> to_integer(Real a) {
  if constexpr (rounding != Rounding::toward_zero) a = whole<rounding>(a);
  constexpr auto limit = static_cast<Real>(sign_bit<To>);
  const auto fits =
      all_if<Word<Real>>(a >= (std::is_signed_v<To> ? -limit : 0)) & all_if<Word<Real>>(a < limit);
  const auto safe = std::bit_cast<Real>(to_word(a) & fits);
  return {to_word(static_cast<std::make_signed_t<To>>(safe)),
          static_cast<Word<To>>(static_cast<std::make_signed_t<Word<Real>>>(~fits))};
}

template <class To, class From, bool flushes>
Tentative<Word<To>> resized(From a) {
  const auto result = static_cast<To>(a);
  auto doubt = all_if<Word<To>>(result != result);
  if constexpr (flushes) {
    doubt |= all_if<Word<To>>(result != 0) & all_if<Word<To>>(std::abs(result) <= To{0x1p-126});
  }
  return {to_word(result), doubt};
}

template <class To, class From>
Kernel resizing_kernel(Form form) {
  return form.ftz != 0 ? vectorized<resized<To, From, true>> : vectorized<resized<To, From, false>>;
}

inline float saturated(float a) {
  return std::bit_cast<float>(to_word(least(a, 1.0F)) & all_if<std::uint32_t>(a > 0));
}

template <class Real, Rounding rounding>
Kernel rounding_kernel(Form form) {
  if (form.type == form.source) return vectorized<on_gpu<whole<rounding, Real>, false, Real>>;
  if (form.type == Type::s32) return vectorized<to_integer<rounding, std::int32_t, Real>>;
  if (form.type == Type::u32) return vectorized<to_integer<rounding, std::uint32_t, Real>>;
  if (form.type == Type::s64) return vectorized<to_integer<rounding, std::int64_t, Real>>;
  return form.type == Type::u64 ? vectorized<to_integer<rounding, std::uint64_t, Real>> : nullptr;
}

template <class Real>
Kernel from_float_kernel(Form form) {
  if (form.integral == 0) return nullptr;
  switch (form.rounding) {
    case Rounding::nearest_even:
      return rounding_kernel<Real, Rounding::nearest_even>(form);
    case Rounding::toward_zero:
      return rounding_kernel<Real, Rounding::toward_zero>(form);
    case Rounding::down:
      return rounding_kernel<Real, Rounding::down>(form);
    default:
      return rounding_kernel<Real, Rounding::up>(form);
  }
}

// Not every compiler rounds an unsigned number of all 64 bits just once.
template <class Real>
Tentative<Word<Real>> from_unsigned(std::int64_t a) {
  return {to_word(static_cast<Real>(a)), all_if<Word<Real>>(a < 0)};
}

template <class Real>
Kernel to_float_kernel(Form form) {
  if (form.rounding != Rounding::nearest_even) return nullptr;
  if (form.source == Type::u64) return vectorized<from_unsigned<Real>>;
  if (form.source == Type::f32) return resizing_kernel<double, float>(form);
  if (form.source == Type::f64) return resizing_kernel<float, double>(form);
  return with_integer_type(form.source,
                           []<class From>(From) { return vectorized<cast<Real, From>>; });
}

// Leaves infinities and NaNs to the scalar kernel.
inline Tentative<std::uint32_t> nearest_tf32(std::uint32_t a) {
  return {(a + 0x1000) & ~0x1fffU, all_if<std::uint32_t>((a & 0x7f80'0000) == 0x7f80'0000)};
}

inline Kernel conversion_kernel(Form form) {
  if (form.type == Type::tf32)
    return form.rounding == Rounding::nearest_away ? vectorized<nearest_tf32> : nullptr;
  // A subnormal number becomes a zero anyway, unless it is rounded up or down.
  if (form.ftz != 0 && form.rounding > Rounding::toward_zero) return nullptr;
  if (!is_float(form.type) && !is_float(form.source)) return integer_conversion_kernel(form);
  if (form.type == form.source || !is_float(form.type)) {
    if (form.source == Type::f32) return from_float_kernel<float>(form);
    return form.source == Type::f64 ? from_float_kernel<double>(form) : nullptr;
  }
  if (form.type == Type::f32) return to_float_kernel<float>(form);
  return form.type == Type::f64 ? to_float_kernel<double>(form) : nullptr;
}

}  // namespace
}  // namespace samebrot::isa
