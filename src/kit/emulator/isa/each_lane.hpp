// Kernels for the rarer instructions: a scalar function, called for one active lane after another.
#pragma once

#include <algorithm>
#include <type_traits>
#include <utility>

#include "isa/form.hpp"

namespace samebrot::isa {

/// The banks, as the types that hold one lane. A predicate is a bool.
using Narrow = std::uint32_t;
using Wide = std::uint64_t;

/// Any operand. The bits beyond its type's width mean nothing.
using Bits = std::uint64_t;

/// The banks, or the values, of two results.
template <class First, class Second>
using Two = std::pair<First, Second>;

constexpr Bits low_bits(unsigned count) { return count >= 64 ? ~Bits{0} : (Bits{1} << count) - 1; }

constexpr Bits extend(Bits value, unsigned bits, bool with_sign) {
  if (!with_sign) return value & low_bits(bits);
  return static_cast<Bits>(static_cast<std::int64_t>(value << (64 - bits)) >> (64 - bits));
}

constexpr Bits extend(Bits value, Type type) { return extend(value, width(type), is_signed(type)); }

/// The value of an integer of up to 32 bits, or of a signed one.
constexpr std::int64_t number(Bits value, Type type) {
  return static_cast<std::int64_t>(extend(value, type));
}

/// The nearest value that an integer of up to 32 bits can hold.
constexpr std::int64_t saturate(std::int64_t value, unsigned bits, bool with_sign) {
  const auto most = static_cast<std::int64_t>(low_bits(with_sign ? bits - 1 : bits));
  return std::clamp(value, with_sign ? -most - 1 : 0, most);
}

template <class Bank>
Bits read_lane(const std::byte* place, unsigned lane) {
  if constexpr (std::is_same_v<Bank, bool>) {
    return *reinterpret_cast<const Mask*>(place) >> lane & 1;
  } else {
    return reinterpret_cast<const Bank*>(place)[lane];
  }
}

template <class Bank>
void write_lane(std::byte* place, unsigned lane, Bits value) {
  if constexpr (std::is_same_v<Bank, bool>) {
    Mask& mask = *reinterpret_cast<Mask*>(place);
    mask = (mask & ~(Mask{1} << lane)) | static_cast<Mask>(value & 1) << lane;
  } else {
    reinterpret_cast<Bank*>(place)[lane] = static_cast<Bank>(value);
  }
}

/// `function` takes the detail as a `Meaning`, then the sources.
template <class Meaning, auto function, class Result, class... Sources>
void each_lane_with(std::byte* base, const Offsets& offsets, Mask active, Detail detail) {
  constexpr std::size_t results = std::is_class_v<Result> ? 2 : 1;
  const auto form = std::bit_cast<Meaning>(detail);
  for (; active != 0; active &= active - 1) {
    const auto lane = static_cast<unsigned>(std::countr_zero(active));
    const auto value = [&]<std::size_t... index>(std::index_sequence<index...>) {
      return function(form, read_lane<Sources>(base + offsets[results + index], lane)...);
    }(std::index_sequence_for<Sources...>());
    if constexpr (results == 1) {
      write_lane<Result>(base + offsets[0], lane, value);
    } else {
      write_lane<typename Result::first_type>(base + offsets[0], lane, value.first);
      write_lane<typename Result::second_type>(base + offsets[1], lane, value.second);
    }
  }
}

template <auto function, class Result, class... Sources>
constexpr Kernel each_lane = each_lane_with<Form, function, Result, Sources...>;

/// In `sized`, the bank that fits the type.
struct Fit;

template <class Bank, class Fitting>
struct Fitted : std::conditional<std::is_same_v<Bank, Fit>, Fitting, Bank> {};
template <class First, class Second, class Fitting>
struct Fitted<Two<First, Second>, Fitting>
    : std::type_identity<Two<typename Fitted<First, Fitting>::type, Second>> {};

template <auto function, class... Banks>
constexpr Kernel sized(Type type) {
  return width(type) == 64 ? each_lane<function, typename Fitted<Banks, Wide>::type...>
                           : each_lane<function, typename Fitted<Banks, Narrow>::type...>;
}

/// Applies `function` to both halves if the form's type is a pair.
template <auto function>
constexpr auto on_halves = [](Form form, auto... sources) -> Bits {
  if (!is_pair(form.type)) return function(form, sources...);
  form.type = element(form.type);
  const unsigned bits = width(form.type);
  return (function(form, sources...) & low_bits(bits)) | function(form, sources >> bits...) << bits;
};

}  // namespace samebrot::isa
