// Loops over a warp, written so that compilers turn them into vector code. Everything here and in
// vector_kernels.hpp has internal linkage, so that no AVX code can stand in for the baseline's.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include "isa/floating.hpp"

namespace samebrot::isa {
namespace {

/// What holds one lane of a `Value`.
template <class Value>
using Word = std::conditional_t<sizeof(Value) == 8, std::uint64_t, std::uint32_t>;

template <class Bits>
struct LaneBits {
  alignas(64) Bits of[warp_size];
};

// A table, since not every instruction set shifts each lane by a count of its own.
template <class Bits>
constexpr LaneBits<Bits> lane_bits = [] {
  LaneBits<Bits> bits{};
  for (unsigned lane = 0; lane < warp_size; ++lane) bits.of[lane] = Bits{1} << lane;
  return bits;
}();

template <class Value>
Word<Value> to_word(Value value) {
  if constexpr (std::is_floating_point_v<Value>) {
    return std::bit_cast<Word<Value>>(value);
  } else {
    return static_cast<Word<Value>>(value);
  }
}

template <class Value>
Value load(const std::byte* place, unsigned lane) {
  const Word<Value> word = reinterpret_cast<const Word<Value>*>(place)[lane];
  if constexpr (std::is_floating_point_v<Value>) {
    return std::bit_cast<Value>(word);
  } else {
    return static_cast<Value>(word);
  }
}

template <class Bits>
Bits all_if(bool condition) {
  return condition ? ~Bits{0} : Bits{0};
}

template <class Bits>
Bits blend(Mask mask, unsigned lane, Bits if_set, Bits if_clear) {
  const Bits bit = lane_bits<Bits>.of[lane];
  return if_clear ^ ((if_set ^ if_clear) & all_if<Bits>((mask & bit) == bit));
}

template <class Bits>
inline void store(std::byte* place, const Bits (&values)[warp_size], Mask active) {
  auto* const lanes = reinterpret_cast<Bits*>(place);
  if (active == ~Mask{0}) {
    for (unsigned lane = 0; lane < warp_size; ++lane) lanes[lane] = values[lane];
  } else {
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      lanes[lane] = blend(active, lane, values[lane], lanes[lane]);
    }
  }
}

/// A result that the scalar kernel must work out again where `is_doubtful`.
template <class Value>
struct Tentative {
  Value value;
  bool is_doubtful;
};

template <auto function, class Result, class... Sources>
void map_lanes(std::byte* base, const Offsets& offsets, Mask active, std::uint32_t detail) {
  [&]<std::size_t... index>(std::index_sequence<index...>) {
    const std::byte* const places[] = {base + offsets[1 + index]...};
    const auto at = [&](unsigned lane) { return function(load<Sources>(places[index], lane)...); };
    if constexpr (std::is_same_v<Result, bool>) {
      using Bits = std::common_type_t<Word<Sources>...>;
      Bits mask = 0;
      for (unsigned lane = 0; lane < warp_size; ++lane) {
        mask |= all_if<Bits>(at(lane)) & lane_bits<Bits>.of[lane];
      }
      Mask& result = *reinterpret_cast<Mask*>(base + offsets[0]);
      result = (result & ~active) | (static_cast<Mask>(mask) & active);
    } else if constexpr (std::is_class_v<Result>) {
      using Bits = Word<decltype(Result::value)>;
      Bits values[warp_size];
      Bits doubts = 0;
      for (unsigned lane = 0; lane < warp_size; ++lane) {
        const Result result = at(lane);
        values[lane] = to_word(result.value);
        doubts |= all_if<Bits>(result.is_doubtful) & lane_bits<Bits>.of[lane];
      }
      const Mask again = static_cast<Mask>(doubts) & active;
      store(base + offsets[0], values, active & ~again);
      if (again != 0) [[unlikely]] {
        const auto form = std::bit_cast<Form>(detail);
        const auto find = form.op == Op::cvt ? scalar_conversion_kernel : scalar_float_kernel;
        find(form)(base, offsets, again, detail);
      }
    } else {
      Word<Result> values[warp_size];
      for (unsigned lane = 0; lane < warp_size; ++lane) values[lane] = to_word(at(lane));
      store(base + offsets[0], values, active);
    }
  }(std::index_sequence_for<Sources...>());
}

template <auto function, class Result, class... Sources>
constexpr Kernel kernel_of(Result (* /*signature*/)(Sources...)) {
  return map_lanes<function, Result, Sources...>;
}

/// The kernel of a function of one lane, whose signature gives the operands' types.
template <auto function>
constexpr Kernel vectorized = kernel_of<function>(function);

template <class Bits>
void select_lanes(std::byte* base, const Offsets& offsets, Mask active, std::uint32_t /*detail*/) {
  const Mask choice = *reinterpret_cast<const Mask*>(base + offsets[3]);
  Bits values[warp_size];
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    values[lane] = blend(choice, lane, load<Bits>(base + offsets[1], lane),
                         load<Bits>(base + offsets[2], lane));
  }
  store(base + offsets[0], values, active);
}

template <class Whole>
void unpack_lanes(std::byte* base, const Offsets& offsets, Mask active, std::uint32_t /*detail*/) {
  std::uint32_t low[warp_size];
  std::uint32_t high[warp_size];
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const auto whole = load<Word<Whole>>(base + offsets[2], lane);
    low[lane] = static_cast<std::uint32_t>(whole);
    high[lane] = static_cast<std::uint32_t>(whole >> 4 * sizeof(Whole));
  }
  store(base + offsets[0], low, active);
  store(base + offsets[1], high, active);
}

}  // namespace
}  // namespace samebrot::isa
