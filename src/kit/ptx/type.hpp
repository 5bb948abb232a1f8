// PTX's types.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace samebrot::ptx {

// clang-format off
enum class Type : std::uint8_t {
  none, pred, b8, b16, b32, b64, b128, u8, u16, u32, u64, s8, s16, s32, s64, u16x2, s16x2,
  f16, f16x2, bf16, bf16x2, tf32, f32, f32x2, f64, e4m3, e4m3x2, e4m3x4, e5m2, e5m2x2, e5m2x4,
  u2, s2, u4, s4, b1
};
// clang-format on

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
                                   {"b128", 128, bits},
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
                                   {"e4m3x4", 32, floating, Type::e4m3x2},
                                   {"e5m2", 8, floating, Type::none, 5},
                                   {"e5m2x2", 16, floating, Type::e5m2},
                                   {"e5m2x4", 32, floating, Type::e5m2x2},
                                   {"u2", 2, unsigned_integer},
                                   {"s2", 2, signed_integer},
                                   {"u4", 4, unsigned_integer},
                                   {"s4", 4, signed_integer},
                                   {"b1", 1, bits}});
}();

template <class Value, class... Choices>
constexpr bool is_one_of(Value value, Choices... choices) {
  return ((value == choices) || ...);
}

constexpr const TypeFacts& facts(Type type) { return type_facts[static_cast<std::size_t>(type)]; }
constexpr unsigned width(Type type) { return facts(type).bits; }
constexpr bool is_pair(Type type) { return facts(type).half != Type::none; }
/// The type itself, or that of a pair's halves.
constexpr Type element(Type type) { return is_pair(type) ? facts(type).half : type; }
constexpr bool is_float(Type type) { return facts(type).kind == TypeFacts::Kind::floating; }
constexpr bool is_signed(Type type) { return facts(type).kind == TypeFacts::Kind::signed_integer; }
/// Half and bfloat16, alone or in pairs.
constexpr bool is_half(Type type) { return is_one_of(element(type), Type::f16, Type::bf16); }

/// The type of this kind and width, or `none`.
constexpr Type type_of(TypeFacts::Kind kind, unsigned bits) {
  for (std::size_t index = 0; index < type_facts.size(); ++index) {
    const TypeFacts& type = type_facts[index];
    if (type.kind == kind && type.bits == bits) return static_cast<Type>(index);
  }
  return Type::none;
}

/// From a name without its dot, as in "u32". `none` for any other word.
constexpr Type type_named(std::string_view name) {
  for (std::size_t index = 0; name.size() > 1 && index < type_facts.size(); ++index) {
    const std::string_view known = type_facts[index].name;
    if (known.size() == name.size() && known[0] == name[0] && known == name) {
      return static_cast<Type>(index);
    }
  }
  return Type::none;
}

}  // namespace samebrot::ptx
