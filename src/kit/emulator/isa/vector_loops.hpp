// Loops over a warp, written so that compilers turn them into vector code. Everything here and in
// vector_kernels.hpp has internal linkage, so that no AVX code can stand in for the baseline's.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include "isa/scalar_kernels.hpp"
#include "samebrot/math/primitives.hpp"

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
Bits blend(Bits choice, Bits if_set, Bits if_clear) {
  return if_clear ^ ((if_set ^ if_clear) & choice);
}

template <class Bits>
Bits choose(bool condition, Bits if_true, Bits if_false) {
  return blend(all_if<Bits>(condition), if_true, if_false);
}

template <class Bits>
Bits all_if_in(Mask mask, unsigned lane) {
  const Bits bit = lane_bits<Bits>.of[lane];
  return all_if<Bits>((mask & bit) == bit);
}

/// Results are gathered apart first, since they may overwrite a source.
template <class Bits>
SAMEBROT_MATH_INLINE void store(std::byte* place, Mask active, const Bits (&values)[warp_size]) {
  auto* const lanes = reinterpret_cast<Bits*>(place);
  if (active == ~Mask{0}) {
    for (unsigned lane = 0; lane < warp_size; ++lane) lanes[lane] = values[lane];
  } else {
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      lanes[lane] = blend(all_if_in<Bits>(active, lane), values[lane], lanes[lane]);
    }
  }
}

/// A result that the scalar kernel must work out again where `doubt` is all ones.
template <class Bits>
struct Tentative {
  Bits value, doubt;
};

/// Gives the active lanes that are in doubt, and leaves them as they were.
template <class Bits, class Function>
Mask store_certain(std::byte* place, Mask active, Function at) {
  Bits values[warp_size];
  Bits doubts = 0;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const Tentative<Bits> result = at(lane);
    values[lane] = result.value;
    doubts |= result.doubt & lane_bits<Bits>.of[lane];
  }
  const Mask again = static_cast<Mask>(doubts) & active;
  store(place, active & ~again, values);
  return again;
}

/// A result that is in doubt only if it is a NaN, which is quicker to rule out.
struct UnlessNan {
  double value;
};

template <class Function>
Mask store_numbers(std::byte* place, Mask active, Function at) {
  double values[warp_size];
  std::uint64_t words[warp_size];
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    values[lane] = at(lane).value;
    words[lane] = to_word(values[lane]);
  }
  // A NaN anywhere makes the total one. So may infinities, which is merely slow.
  double sums[4] = {};
  for (unsigned lane = 0; lane < 4; ++lane) {
    const double* const some = values + lane;
    sums[lane] = ((some[0] + some[4]) + (some[8] + some[12])) +
                 ((some[16] + some[20]) + (some[24] + some[28]));
  }
  const double total = (sums[0] + sums[2]) + (sums[1] + sums[3]);
  Mask again = 0;
  if (total != total) [[unlikely]] {
    std::uint64_t nans = 0;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      nans |=
          all_if<std::uint64_t>(values[lane] != values[lane]) & lane_bits<std::uint64_t>.of[lane];
    }
    again = static_cast<Mask>(nans) & active;
  }
  store(place, active & ~again, words);
  return again;
}

template <auto function, class Result, class... Sources>
void map_lanes(std::byte* base, const Offsets& offsets, Mask active, Detail detail) {
  [&]<std::size_t... index>(std::index_sequence<index...>) {
    const std::byte* const places[] = {base + offsets[1 + index]...};
    const auto at = [=](unsigned lane) { return function(load<Sources>(places[index], lane)...); };
    std::byte* const place = base + offsets[0];
    if constexpr (std::is_same_v<Result, bool>) {
      using Bits = std::common_type_t<Word<Sources>...>;
      Bits mask = 0;
      for (unsigned lane = 0; lane < warp_size; ++lane) {
        mask |= all_if<Bits>(at(lane)) & lane_bits<Bits>.of[lane];
      }
      Mask& result = *reinterpret_cast<Mask*>(place);
      result = blend(active, static_cast<Mask>(mask), result);
    } else if constexpr (std::is_class_v<Result>) {
      Mask again = 0;
      if constexpr (std::is_same_v<Result, UnlessNan>) {
        again = store_numbers(place, active, at);
      } else {
        again = store_certain<decltype(Result::value)>(place, active, at);
      }
      if (again != 0) run_scalar_kernel(base, offsets, again, detail);
    } else {
      Word<Result> values[warp_size];
      for (unsigned lane = 0; lane < warp_size; ++lane) values[lane] = to_word(at(lane));
      store(place, active, values);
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
void select_lanes(std::byte* base, const Offsets& offsets, Mask active, Detail /*detail*/) {
  const std::byte* const first = base + offsets[1];
  const std::byte* const second = base + offsets[2];
  const Mask choice = *reinterpret_cast<const Mask*>(base + offsets[3]);
  Bits values[warp_size];
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    values[lane] =
        blend(all_if_in<Bits>(choice, lane), load<Bits>(first, lane), load<Bits>(second, lane));
  }
  store(base + offsets[0], active, values);
}

template <class Whole>
void unpack_lanes(std::byte* base, const Offsets& offsets, Mask active, Detail /*detail*/) {
  std::uint32_t low[warp_size];
  std::uint32_t high[warp_size];
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const auto whole = load<Word<Whole>>(base + offsets[2], lane);
    low[lane] = static_cast<std::uint32_t>(whole);
    high[lane] = static_cast<std::uint32_t>(whole >> 4 * sizeof(Whole));
  }
  store(base + offsets[0], active, low);
  store(base + offsets[1], active, high);
}

}  // namespace
}  // namespace samebrot::isa
