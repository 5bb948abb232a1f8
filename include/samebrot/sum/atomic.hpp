// Two ways to update a word of a sum. This is the sums' share of the compatibility layer.
#pragma once

#include <cstdint>

#include "samebrot/compat.hpp"

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#endif

namespace samebrot::detail {

struct PlainUpdate {
  SAMEBROT_INLINE static std::uint32_t fetch_add(std::uint32_t& word, std::uint32_t value) {
    const std::uint32_t old = word;
    word = old + value;
    return old;
  }
  SAMEBROT_INLINE static void set_bits(std::uint32_t& word, std::uint32_t bits) { word |= bits; }
};

struct AtomicUpdate {
  SAMEBROT_INLINE static std::uint32_t fetch_add(std::uint32_t& word, std::uint32_t value) {
#if defined(__CUDA_ARCH__)
    return atomicAdd(&word, value);
#elif defined(_MSC_VER) && !defined(__clang__)
    return static_cast<std::uint32_t>(
        _InterlockedExchangeAdd(reinterpret_cast<volatile long*>(&word), static_cast<long>(value)));
#else
    return __atomic_fetch_add(&word, value, __ATOMIC_RELAXED);
#endif
  }

  SAMEBROT_INLINE static void set_bits(std::uint32_t& word, std::uint32_t bits) {
#if defined(__CUDA_ARCH__)
    atomicOr(&word, bits);
#elif defined(_MSC_VER) && !defined(__clang__)
    _InterlockedOr(reinterpret_cast<volatile long*>(&word), static_cast<long>(bits));
#else
    __atomic_fetch_or(&word, bits, __ATOMIC_RELAXED);
#endif
  }
};

}  // namespace samebrot::detail
