// The vector kernels of integer arithmetic, logic, comparisons and moves.
#pragma once

#include <cmath>

#include "isa/vector_loops.hpp"

namespace samebrot::isa {
namespace {

template <class T>
constexpr unsigned bits_of = 8 * sizeof(T);

/// What holds the product of two `T`s of up to 32 bits.
template <class T>
using Twice = std::conditional_t<sizeof(T) == 4, std::uint64_t, std::uint32_t>;

// clang-format off
template <class T> T same(T a) { return a; }
template <class T> T sum(T a, T b) { return a + b; }
template <class T> T difference(T a, T b) { return a - b; }
template <class T> T product(T a, T b) { return a * b; }
template <class T> T product_sum(T a, T b, T c) { return a * b + c; }
template <class T> T negation(T a) { return 0 - a; }
template <class T> T both(T a, T b) { return a & b; }
template <class T> T either(T a, T b) { return a | b; }
template <class T> T just_one(T a, T b) { return a ^ b; }
template <class T> T complement(T a) { return ~a; }
template <class T> T least(T a, T b) { return a < b ? a : b; }
template <class T> T most(T a, T b) { return a < b ? b : a; }
template <class T> Word<T> absolute(T a) { return a < 0 ? 0 - to_word(a) : to_word(a); }
template <class T> bool is_eq(T a, T b) { return a == b; }
template <class T> bool is_ne(T a, T b) { return a != b; }
template <class T> bool is_lt(T a, T b) { return a < b; }
template <class T> bool is_le(T a, T b) { return a <= b; }
template <class T> bool is_gt(T a, T b) { return a > b; }
template <class T> bool is_ge(T a, T b) { return a >= b; }
template <class To, class From> To cast(From a) { return static_cast<To>(a); }
// clang-format on

template <class T>
Twice<T> whole_product(T a, T b) {
  using Factor = std::conditional_t<std::is_signed_v<T>, std::make_signed_t<Twice<T>>, Twice<T>>;
  return static_cast<Twice<T>>(Factor{a} * Factor{b});
}

template <class T>
Twice<T> whole_product_sum(T a, T b, Twice<T> c) {
  return whole_product(a, b) + c;
}

template <class T>
std::uint32_t high_product(T a, T b) {
  return static_cast<std::uint32_t>(whole_product(a, b) >> bits_of<T>);
}

template <class Bits>
Bits shifted_left(Bits a, std::uint32_t count) {
  return a << (Bits{count} % bits_of<Bits>)&all_if<Bits>(Bits{count} < bits_of<Bits>);
}

// A negative number is shifted as its complement, since AVX2 has no signed shift of 64 bits.
template <class T>
Word<T> shifted_right(T a, std::uint32_t count) {
  using Bits = Word<T>;
  Bits sign = 0;
  if constexpr (std::is_signed_v<T>) sign = all_if<Bits>(a < 0);
  const Bits shifted = (to_word(a) ^ sign) >> (Bits{count} % bits_of<Bits>);
  return (shifted & all_if<Bits>(Bits{count} < bits_of<Bits>)) ^ sign;
}

template <bool is_right, bool clamps>
std::uint32_t funnel(std::uint32_t low, std::uint32_t high, std::uint32_t count) {
  count = clamps ? least(count, 32U) : count % 32;
  if (!is_right) count = 32 - count;
  return shifted_right(low, count) | shifted_left(high, 32 - count);
}

// No quotient of 32-bit integers is so near a whole number that a double rounds up to it.
template <class T, bool is_remainder>
std::uint32_t divided(T a, T b) {
  const double whole = std::trunc(static_cast<double>(a) / static_cast<double>(b));
  const auto quotient = static_cast<std::uint32_t>(to_word(whole + 0x1.8p52));
  return (is_remainder ? to_word(a) - quotient * to_word(b) : quotient) |
         all_if<std::uint32_t>(b == 0);
}

inline std::uint32_t field(std::uint32_t a, std::uint32_t start, std::uint32_t length) {
  return shifted_right(a, start & 0xff) & ~shifted_left(~0U, length & 0xff);
}

inline std::uint32_t picked_byte(std::uint32_t a, std::uint32_t b, std::uint32_t selector) {
  const std::uint32_t byte = choose((selector & 4) != 0, b, a) >> (selector & 3) * 8;
  return choose((selector & 8) != 0, all_if<std::uint32_t>((byte & 0x80) != 0), byte) & 0xff;
}

inline std::uint32_t permuted(std::uint32_t a, std::uint32_t b, std::uint32_t selectors) {
  return picked_byte(a, b, selectors) | picked_byte(a, b, selectors >> 4) << 8 |
         picked_byte(a, b, selectors >> 8) << 16 | picked_byte(a, b, selectors >> 12) << 24;
}

template <class Whole, class Half>
Whole packed(Half low, Half high) {
  return Whole{high} << bits_of<Half> | low;
}

/// The instructions that only need the register's width, whatever the type.
template <class Bits>
Kernel word_kernel(Form form) {
  switch (form.op) {
    case Op::mov:
      return vectorized<same<Bits>>;
    case Op::selp:
      return select_lanes<Bits>;
    case Op::add:
      return vectorized<sum<Bits>>;
    case Op::sub:
      return vectorized<difference<Bits>>;
    case Op::mul:
      return vectorized<product<Bits>>;
    case Op::mad:
      return vectorized<product_sum<Bits>>;
    case Op::neg:
      return vectorized<negation<Bits>>;
    case Op::bit_and:
      return vectorized<both<Bits>>;
    case Op::bit_or:
      return vectorized<either<Bits>>;
    case Op::bit_xor:
      return vectorized<just_one<Bits>>;
    case Op::bit_not:
      return vectorized<complement<Bits>>;
    case Op::shl:
      return vectorized<shifted_left<Bits>>;
    default:
      return nullptr;
  }
}

template <class T>
Kernel product_kernel(Form form) {
  const auto part = static_cast<Part>(form.mode);
  if (part == Part::low) return word_kernel<Word<T>>(form);
  if constexpr (sizeof(T) < 8) {
    if (form.op == Op::mad) return part == Part::whole ? vectorized<whole_product_sum<T>> : nullptr;
    return part == Part::whole ? vectorized<whole_product<T>> : vectorized<high_product<T>>;
  } else {
    return nullptr;
  }
}

template <class T>
Kernel integer_kernel(Form form) {
  using Unsigned = std::make_unsigned_t<T>;
  switch (form.op) {
    case Op::mul:
    case Op::mad:
      return product_kernel<T>(form);
    case Op::div:
    case Op::rem:
      if constexpr (sizeof(T) < 8) {
        return form.op == Op::div ? vectorized<divided<T, false>> : vectorized<divided<T, true>>;
      } else {
        return nullptr;
      }
    case Op::bfe:
      return form.type == Type::u32 ? vectorized<field> : nullptr;
    case Op::prmt:
      return form.mode == 0 ? vectorized<permuted> : nullptr;
    case Op::min:
      return vectorized<least<T>>;
    case Op::max:
      return vectorized<most<T>>;
    case Op::abs:
      return vectorized<absolute<std::make_signed_t<T>>>;
    case Op::shr:
      return vectorized<shifted_right<T>>;
    case Op::setp: {
      static constexpr Kernel kernels[] = {vectorized<is_eq<Unsigned>>, vectorized<is_ne<Unsigned>>,
                                           vectorized<is_lt<T>>,        vectorized<is_le<T>>,
                                           vectorized<is_gt<T>>,        vectorized<is_ge<T>>};
      return kernels[form.mode];
    }
    default:
      return word_kernel<Word<T>>(form);
  }
}

inline Kernel funnel_kernel(Form form) {
  if (form.mode == 0) {
    return form.sat != 0 ? vectorized<funnel<false, true>> : vectorized<funnel<false, false>>;
  }
  return form.sat != 0 ? vectorized<funnel<true, true>> : vectorized<funnel<true, false>>;
}

template <class Whole, class Half>
Kernel packing_kernel(Form form) {
  return form.mode == 0 ? vectorized<packed<Word<Whole>, Half>> : unpack_lanes<Whole>;
}

/// Calls `find` with a value of the C++ type that stands for a type of 16 to 64 bits.
template <class Find>
Kernel with_integer_type(Type type, Find find) {
  switch (type) {
    case Type::b16:
    case Type::u16:
      return find(std::uint16_t{});
    case Type::b32:
    case Type::u32:
      return find(std::uint32_t{});
    case Type::b64:
    case Type::u64:
      return find(std::uint64_t{});
    case Type::s16:
      return find(std::int16_t{});
    case Type::s32:
      return find(std::int32_t{});
    case Type::s64:
      return find(std::int64_t{});
    default:
      return nullptr;
  }
}

inline Kernel integer_conversion_kernel(Form form) {
  const auto extending = [form]<class From>(From) {
    return width(form.type) == 64 ? vectorized<cast<std::uint64_t, From>>
                                  : vectorized<cast<std::uint32_t, From>>;
  };
  if (form.source == Type::u8) return extending(std::uint8_t{});
  if (form.source == Type::s8) return extending(std::int8_t{});
  return with_integer_type(form.source, extending);
}

}  // namespace
}  // namespace samebrot::isa
