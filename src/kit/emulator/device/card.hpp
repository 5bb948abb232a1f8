// The GPU that programs see, as CUDA 12 and CUDA 13 lay out its cudaDeviceProp.
#pragma once

#include <array>
#include <cstddef>

namespace samebrot::device {

template <std::size_t Count>
using Ints = std::array<int, Count>;

struct DeviceNames {
  char name[256] = "NVIDIA H100 (emulated by samebrot)";
  char uuid[16] = "samebrot-h100";
  char luid[8] = {};
  unsigned luidDeviceNodeMask = 0;
};

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define SAMEBROT_BOTH(type, field, ...) type field{__VA_ARGS__};

struct Properties12 {
  DeviceNames names;
#define SAMEBROT_ONLY_12 SAMEBROT_BOTH
#define SAMEBROT_ONLY_13(...)
#include "properties.inc"
#undef SAMEBROT_ONLY_12
#undef SAMEBROT_ONLY_13
  Ints<63> reserved{};
};

struct Properties13 {
  DeviceNames names;
#define SAMEBROT_ONLY_12(...)
#define SAMEBROT_ONLY_13 SAMEBROT_BOTH
#include "properties.inc"
#undef SAMEBROT_ONLY_12
#undef SAMEBROT_ONLY_13
  Ints<56> reserved{};
};

#undef SAMEBROT_BOTH

inline constexpr Properties12 h100_12;
inline constexpr Properties13 h100;
inline constexpr int architecture = 10 * h100.major + h100.minor;

}  // namespace samebrot::device
