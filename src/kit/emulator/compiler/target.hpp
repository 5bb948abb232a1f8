// The processors that there is a compiler for.
#pragma once

#include <cstdint>

namespace samebrot::compiler {

enum class Target : std::uint8_t { avx2, avx512 };

/// Whether it can load and store just some of a vector's elements of this size.
constexpr bool has_masks(Target target, unsigned bytes) {
  return target == Target::avx512 || bytes >= 4;
}

constexpr bool can_scatter(Target target, unsigned bytes) {
  return target == Target::avx512 && bytes >= 4;
}

}  // namespace samebrot::compiler
