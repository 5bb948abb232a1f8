// What an opcode says, packed into the 32 bits that a kernel gets as its `detail`.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

#include "isa/operation.hpp"

namespace samebrot::isa {

// clang-format off
enum class Op : std::uint32_t {
  add, sub, mul, mad, mul24, mad24, sad, div, rem, abs, neg, min, max, addc, subc, madc, dp2a, dp4a,
  bit_and, bit_or, bit_xor, bit_not, cnot, lop3, shl, shr, shf, prmt,
  popc, clz, bfind, fns, brev, bfe, bfi, bmsk, szext,
  mov, pack, unpack, set, setp, selp, slct, testp, copysign, fma, rcp, sqrt, cvt, cvt_pack,
  video, approximate
};

enum class Type : std::uint32_t {
  none, pred, b8, b16, b32, b64, u8, u16, u32, u64, s8, s16, s32, s64, u16x2, s16x2,
  f16, f16x2, bf16, bf16x2, tf32, f32, f32x2, f64, e4m3, e4m3x2, e5m2, e5m2x2
};

enum class Comparison : std::uint32_t {
  eq, ne, lt, le, gt, ge, equ, neu, ltu, leu, gtu, geu, num, nan
};
// clang-format on

enum class Rounding : std::uint32_t { nearest_even, toward_zero, down, up, nearest_away };

/// Which part of an integer product is kept.
enum class Part : std::uint32_t { low, high, whole };

/// How a comparison is joined with a predicate.
enum class Join : std::uint32_t { none, both, either, one };

struct Form {
  Op op : 6;
  Type type : 5;
  /// The sources' type, where an opcode names two.
  Type source : 5;
  Rounding rounding : 3;
  /// A Comparison, a Part, or whatever else the family chooses between.
  std::uint32_t mode : 4;
  Join join : 2;
  std::uint32_t ftz : 1, sat : 1, relu : 1, satfinite : 1;
  /// The rounding is to a whole number.
  std::uint32_t integral : 1;
  /// Set where there are more operands than the family's plain form has.
  std::uint32_t extra_result : 1, extra_source : 1;
};
static_assert(sizeof(Form) == sizeof(std::uint32_t));

struct TypeFacts {
  enum class Kind : std::uint8_t { other, bits, unsigned_integer, signed_integer, floating };

  std::string_view name;
  std::uint8_t bits;
  Kind kind;
  /// The type of each half of a pair.
  Type half = Type::none;
  std::uint8_t exponent_bits = 0;
};

inline constexpr auto type_facts = [] {
  using enum TypeFacts::Kind;
  return std::to_array<TypeFacts>({{"", 0, other},
                                   {"pred", 1, other},
                                   {"b8", 8, bits},
                                   {"b16", 16, bits},
                                   {"b32", 32, bits},
                                   {"b64", 64, bits},
                                   {"u8", 8, unsigned_integer},
                                   {"u16", 16, unsigned_integer},
                                   {"u32", 32, unsigned_integer},
                                   {"u64", 64, unsigned_integer},
                                   {"s8", 8, signed_integer},
                                   {"s16", 16, signed_integer},
                                   {"s32", 32, signed_integer},
                                   {"s64", 64, signed_integer},
                                   {"u16x2", 32, unsigned_integer, Type::u16},
                                   {"s16x2", 32, signed_integer, Type::s16},
                                   {"f16", 16, floating, Type::none, 5},
                                   {"f16x2", 32, floating, Type::f16},
                                   {"bf16", 16, floating, Type::none, 8},
                                   {"bf16x2", 32, floating, Type::bf16},
                                   {"tf32", 32, floating, Type::none, 8},
                                   {"f32", 32, floating, Type::none, 8},
                                   {"f32x2", 64, floating, Type::f32},
                                   {"f64", 64, floating, Type::none, 11},
                                   {"e4m3", 8, floating, Type::none, 4},
                                   {"e4m3x2", 16, floating, Type::e4m3},
                                   {"e5m2", 8, floating, Type::none, 5},
                                   {"e5m2x2", 16, floating, Type::e5m2}});
}();

constexpr const TypeFacts& facts(Type type) { return type_facts[static_cast<std::size_t>(type)]; }
constexpr unsigned width(Type type) { return facts(type).bits; }
constexpr bool is_pair(Type type) { return facts(type).half != Type::none; }
/// The type itself, or that of a pair's halves.
constexpr Type element(Type type) { return is_pair(type) ? facts(type).half : type; }
constexpr bool is_float(Type type) { return facts(type).kind == TypeFacts::Kind::floating; }
constexpr bool is_signed(Type type) { return facts(type).kind == TypeFacts::Kind::signed_integer; }
constexpr bool is_integer(Type type) { return type >= Type::u8 && type <= Type::s64; }
constexpr bool is_bits(Type type) { return type >= Type::b16 && type <= Type::b64; }

template <class Value, class... Choices>
constexpr bool is_one_of(Value value, Choices... choices) {
  return ((value == choices) || ...);
}

/// Whether mov and selp take the type.
constexpr bool is_plain(Type type) {
  return is_bits(type) || (is_integer(type) && width(type) > 8) ||
         is_one_of(type, Type::f32, Type::f64);
}

}  // namespace samebrot::isa
