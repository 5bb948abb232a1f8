// What the 128 bytes of a CUtensorMap hold. Programs cannot see inside, so the layout is our own.
#pragma once

#include <array>
#include <cstdint>

#include "machine/memory.hpp"
#include "machine/types.hpp"

namespace samebrot::machine {

struct TensorMap {
  static constexpr unsigned most_axes = 5;
  /// As tensormap.replace numbers them. The second f32 and the second tf32 flush subnormals.
  static constexpr std::array types{Type::u8,   Type::u16,  Type::u32, Type::s32, Type::u64,
                                    Type::s64,  Type::f16,  Type::f32, Type::f32, Type::f64,
                                    Type::bf16, Type::tf32, Type::tf32};

  Address start = 0;
  std::uint8_t type = 0, last_axis = 0;
  /// CUTLASS clears a bit of this byte, to mend a driver's mistake.
  std::uint8_t unused = 0;
  /// The swizzle's span is 16 bytes, doubled this often.
  std::uint8_t swizzle = 0;
  std::uint8_t interleave = 0, fills_with_nan = 0;
  /// For im2col, where box[0] counts channels.
  std::uint16_t pixels = 0;
  /// In bytes, from the second axis on.
  std::array<std::uint64_t, most_axes - 1> strides{};
  /// In elements.
  std::array<std::uint32_t, most_axes> sizes{};
  std::array<std::uint16_t, most_axes> box{};
  std::array<std::uint8_t, most_axes> steps{};
  std::uint8_t padding = 0;
  /// For im2col: how the pixels' bounds lie to those of the tensor.
  std::array<std::int32_t, most_axes - 2> lower{}, upper{};
  std::array<std::uint32_t, 5> rest{};
};
static_assert(sizeof(TensorMap) == 128);

}  // namespace samebrot::machine
