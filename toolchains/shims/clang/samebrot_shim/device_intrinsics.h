// Intrinsics of nvcc's that clang lacks, or has for fewer types.
#pragma once
#pragma GCC system_header

namespace samebrot_shim {

// Word<T> is T, if one instruction can move it.
template <class T, bool = sizeof(T) == alignof(T) && sizeof(T) <= 16 && __is_trivially_copyable(T)>
struct IfWord {};
template <class T>
struct IfWord<T, true> {
  using Type = T;
};
template <class T>
using Word = typename IfWord<T>::Type;
template <class T>
using WideWord = typename IfWord<Word<T>, sizeof(T) == 16>::Type;

struct Bits {
  unsigned long long low, high;
};

template <class T>
__device__ inline Bits to_bits(const T& value) {
  Bits bits{};
  __builtin_memcpy(&bits, &value, sizeof(T));
  return bits;
}

template <class T>
__device__ inline T from_bits(const Bits& bits) {
  struct Bytes {
    char bytes[sizeof(T)];
  } part;
  __builtin_memcpy(&part, &bits, sizeof(T));
  return __builtin_bit_cast(T, part);
}

}  // namespace samebrot_shim

// clang-format off
#define SAMEBROT_CACHED_LOAD(hint)                                                         \
  template <class T>                                                                       \
  __device__ inline samebrot_shim::Word<T> __ld##hint(const T* address) {                  \
    samebrot_shim::Bits bits{};                                                            \
    if (sizeof(T) == 16) {                                                                 \
      asm volatile("ld.global." #hint ".v2.u64 {%0, %1}, [%2];"                            \
                   : "=l"(bits.low), "=l"(bits.high) : "l"(address) : "memory");           \
    } else {                                                                               \
      asm volatile("ld.global." #hint ".u%2 %0, [%1];"                                     \
                   : "=l"(bits.low) : "l"(address), "n"(8 * sizeof(T)) : "memory");        \
    }                                                                                      \
    return samebrot_shim::from_bits<T>(bits);                                              \
  }

#define SAMEBROT_CACHED_STORE(hint)                                                        \
  template <class T>                                                                       \
  __device__ inline void __st##hint(T* address, samebrot_shim::Word<T> value) {            \
    const samebrot_shim::Bits bits = samebrot_shim::to_bits(value);                        \
    if (sizeof(T) == 16) {                                                                 \
      asm volatile("st.global." #hint ".v2.u64 [%0], {%1, %2};"                            \
                   : : "l"(address), "l"(bits.low), "l"(bits.high) : "memory");            \
    } else {                                                                               \
      asm volatile("st.global." #hint ".u%2 [%0], %1;"                                     \
                   : : "l"(address), "l"(bits.low), "n"(8 * sizeof(T)) : "memory");        \
    }                                                                                      \
  }

#define SAMEBROT_WIDE_ATOMICS(suffix, scope)                                               \
  template <class T>                                                                       \
  __device__ inline samebrot_shim::WideWord<T> atomicExch##suffix(T* address, T value) {   \
    samebrot_shim::Bits bits = samebrot_shim::to_bits(value);                              \
    asm volatile("{ .reg .b128 v; mov.b128 v, {%0, %1};"                                   \
                 "atom." scope ".exch.b128 v, [%2], v; mov.b128 {%0, %1}, v; }"            \
                 : "+l"(bits.low), "+l"(bits.high) : "l"(address) : "memory");             \
    return samebrot_shim::from_bits<T>(bits);                                              \
  }                                                                                        \
  template <class T>                                                                       \
  __device__ inline samebrot_shim::WideWord<T> atomicCAS##suffix(T* address, T expected,   \
                                                                 T value) {                \
    const samebrot_shim::Bits old = samebrot_shim::to_bits(expected);                      \
    samebrot_shim::Bits bits = samebrot_shim::to_bits(value);                              \
    asm volatile("{ .reg .b128 v, e; mov.b128 v, {%0, %1}; mov.b128 e, {%3, %4};"          \
                 "atom." scope ".cas.b128 v, [%2], e, v; mov.b128 {%0, %1}, v; }"          \
                 : "+l"(bits.low), "+l"(bits.high)                                         \
                 : "l"(address), "l"(old.low), "l"(old.high) : "memory");                  \
    return samebrot_shim::from_bits<T>(bits);                                              \
  }
// clang-format on

#define SAMEBROT_DEVICE   \
  template <class = void> \
  __device__ inline

// Each half is rounded as a single float is.
#define SAMEBROT_PAIRED_ARITHMETIC(mode)                                 \
  SAMEBROT_DEVICE float2 __fadd2_##mode(float2 a, float2 b) {            \
    return {__fadd_##mode(a.x, b.x), __fadd_##mode(a.y, b.y)};           \
  }                                                                      \
  SAMEBROT_DEVICE float2 __fmul2_##mode(float2 a, float2 b) {            \
    return {__fmul_##mode(a.x, b.x), __fmul_##mode(a.y, b.y)};           \
  }                                                                      \
  SAMEBROT_DEVICE float2 __ffma2_##mode(float2 a, float2 b, float2 c) {  \
    return {__fmaf_##mode(a.x, b.x, c.x), __fmaf_##mode(a.y, b.y, c.y)}; \
  }

SAMEBROT_CACHED_LOAD(ca)
SAMEBROT_CACHED_LOAD(cg)
SAMEBROT_CACHED_LOAD(cs)
SAMEBROT_CACHED_LOAD(cv)
SAMEBROT_CACHED_LOAD(lu)
SAMEBROT_CACHED_STORE(cg)
SAMEBROT_CACHED_STORE(cs)
SAMEBROT_CACHED_STORE(wb)
SAMEBROT_CACHED_STORE(wt)
SAMEBROT_PAIRED_ARITHMETIC(rd)
SAMEBROT_PAIRED_ARITHMETIC(rn)
SAMEBROT_PAIRED_ARITHMETIC(ru)
SAMEBROT_PAIRED_ARITHMETIC(rz)

SAMEBROT_DEVICE int __signbit(double x) { return __signbitd(x); }

SAMEBROT_DEVICE float __tanhf(float x) {
  asm("tanh.approx.f32 %0, %0;" : "+f"(x));
  return x;
}

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
// clang has only the unsigned one, whose result would never be negative.
SAMEBROT_DEVICE int __reduce_add_sync(unsigned mask, int value) {
  asm volatile("redux.sync.add.s32 %0, %0, %1;" : "+r"(value) : "r"(mask) : "memory");
  return value;
}
#endif

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
SAMEBROT_WIDE_ATOMICS(, "gpu")
SAMEBROT_WIDE_ATOMICS(_block, "cta")
SAMEBROT_WIDE_ATOMICS(_system, "sys")
#endif

// These are declared, but defined nowhere. They cannot be templates, so later clangs go without.
#if __clang_major__ <= 22
static inline __device__ double nan(const char* tag) { return __nv_nan((const signed char*)tag); }
static inline __device__ float nanf(const char* tag) { return __nv_nanf((const signed char*)tag); }

extern "C" {
inline __device__ unsigned short __nv_bswap16_impl(unsigned short x) {
  return __builtin_bswap16(x);
}
inline __device__ unsigned __nv_bswap32_impl(unsigned x) { return __builtin_bswap32(x); }
inline __device__ unsigned long long __nv_bswap64_impl(unsigned long long x) {
  return __builtin_bswap64(x);
}

inline __device__ unsigned __nv_isGridConstant_impl(const void* address) {
  unsigned result;
  asm("{ .reg .pred p; isspacep.param p, %1; selp.u32 %0, 1, 0, p; }"
      : "=r"(result)
      : "l"(address));
  return result;
}
}
#endif

// Without optimisation, an abstract class keeps its table of virtual functions, which names these.
#ifdef __CUDA_ARCH__
namespace samebrot_shim {
inline __device__ void pure_virtual_impl() asm("__cxa_pure_virtual");
inline __device__ void pure_virtual_impl() { __builtin_trap(); }
inline __device__ void deleted_virtual_impl() asm("__cxa_deleted_virtual");
inline __device__ void deleted_virtual_impl() { __builtin_trap(); }
}  // namespace samebrot_shim
#endif

#undef SAMEBROT_PAIRED_ARITHMETIC
#undef SAMEBROT_DEVICE
#undef SAMEBROT_WIDE_ATOMICS
#undef SAMEBROT_CACHED_STORE
#undef SAMEBROT_CACHED_LOAD
