// The __nv_atomic_ builtins, which code uses once it sees nvcc 12.8 or later. Each is a relaxed
// instruction, with fences on the sides that its order asks for.
#pragma once
#pragma GCC system_header

#include "device_intrinsics.h"

#define __CUDACC_DEVICE_ATOMIC_BUILTINS__ 1

// clang-format off
enum {
  __NV_ATOMIC_RELAXED, __NV_ATOMIC_CONSUME, __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE, __NV_ATOMIC_ACQ_REL, __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD, __NV_THREAD_SCOPE_BLOCK, __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE, __NV_THREAD_SCOPE_SYSTEM
};

#if __CUDA_ARCH__ >= 900
#define SAMEBROT_CLUSTER ".cluster"
#else
#define SAMEBROT_CLUSTER ".gpu"
#endif

// An asm statement with the name of `scope` between `head` and the rest.
#define SAMEBROT_SCOPED(head, ...)                                                         \
  if (scope == __NV_THREAD_SCOPE_SYSTEM) {                                                 \
    asm volatile(head ".sys" __VA_ARGS__ : "memory");                                      \
  } else if (scope == __NV_THREAD_SCOPE_DEVICE) {                                          \
    asm volatile(head ".gpu" __VA_ARGS__ : "memory");                                      \
  } else if (scope == __NV_THREAD_SCOPE_CLUSTER) {                                         \
    asm volatile(head SAMEBROT_CLUSTER __VA_ARGS__ : "memory");                            \
  } else {                                                                                 \
    asm volatile(head ".cta" __VA_ARGS__ : "memory");                                      \
  }

// One instruction on `address`, which finds `bits` in its register v and `old` in e, and leaves its
// result in v.
#define SAMEBROT_ACCESS(opcode, type, operands)                                            \
  if (sizeof(T) == 16) {                                                                   \
    SAMEBROT_SCOPED("{ .reg .b128 v, e; mov.b128 v, {%0, %1}; mov.b128 e, {%3, %4};" opcode, \
                    type "128 " operands "; mov.b128 {%0, %1}, v; }" SAMEBROT_OPERANDS)    \
  } else {                                                                                 \
    SAMEBROT_SCOPED("{ .reg .b%6 v, e; cvt.u%6.u64 v, %0; cvt.u%6.u64 e, %3;" opcode,      \
                    type "%5 " operands "; cvt.u64.u%6 %0, v; }" SAMEBROT_OPERANDS)        \
  }
#define SAMEBROT_OPERANDS                                                                  \
  : "+l"(bits.low), "+l"(bits.high)                                                        \
  : "l"(address), "l"(old.low), "l"(old.high), "n"(8 * sizeof(T)),                         \
    "n"(sizeof(T) == 1 ? 16 : 8 * sizeof(T))
// clang-format on

#define SAMEBROT_BUILTIN(...) \
  template <__VA_ARGS__>      \
  __device__ __forceinline__
#define SAMEBROT_ORDER int order, int scope = __NV_THREAD_SCOPE_SYSTEM

SAMEBROT_BUILTIN(class = void)
void __nv_atomic_thread_fence(int, int scope = __NV_THREAD_SCOPE_SYSTEM) {
  SAMEBROT_SCOPED("fence.sc", ";" : :)
}

namespace samebrot_shim {

enum class Atomic { load, store, exchange, compare, add, min, max, bit_and, bit_or, bit_xor };

SAMEBROT_BUILTIN(Atomic operation, class T)
T atomic_access(const volatile T* address, Bits bits, int order, int scope, Bits old = {}) {
  static_assert(operation <= Atomic::add || !__is_floating_point(T),
                "of the atomic updates, only add and sub take a floating-point number");
  if (order == __NV_ATOMIC_SEQ_CST) {
    __nv_atomic_thread_fence(order, scope);
  } else if (order == __NV_ATOMIC_RELEASE || order == __NV_ATOMIC_ACQ_REL) {
    SAMEBROT_SCOPED("fence.acq_rel", ";" : :)
  }
  // clang-format off
#define SAMEBROT_CASE(condition, opcode, type, operands) \
  if (operation == Atomic::condition) { SAMEBROT_ACCESS(opcode, type, operands) }
  SAMEBROT_CASE(load, "ld.relaxed", ".b", "v, [%2]")
  SAMEBROT_CASE(store, "st.relaxed", ".b", "[%2], v")
  SAMEBROT_CASE(exchange, "atom.relaxed", ".exch.b", "v, [%2], v")
  SAMEBROT_CASE(compare, "atom.relaxed", ".cas.b", "v, [%2], e, v")
  SAMEBROT_CASE(add && __is_floating_point(T), "atom.relaxed", ".add.f", "v, [%2], v")
  SAMEBROT_CASE(add && !__is_floating_point(T), "atom.relaxed", ".add.u", "v, [%2], v")
  SAMEBROT_CASE(min && __is_signed(T), "atom.relaxed", ".min.s", "v, [%2], v")
  SAMEBROT_CASE(min && !__is_signed(T), "atom.relaxed", ".min.u", "v, [%2], v")
  SAMEBROT_CASE(max && __is_signed(T), "atom.relaxed", ".max.s", "v, [%2], v")
  SAMEBROT_CASE(max && !__is_signed(T), "atom.relaxed", ".max.u", "v, [%2], v")
  SAMEBROT_CASE(bit_and, "atom.relaxed", ".and.b", "v, [%2], v")
  SAMEBROT_CASE(bit_or, "atom.relaxed", ".or.b", "v, [%2], v")
  SAMEBROT_CASE(bit_xor, "atom.relaxed", ".xor.b", "v, [%2], v")
#undef SAMEBROT_CASE
  // clang-format on
  if (operation != Atomic::store && order != __NV_ATOMIC_RELAXED && order != __NV_ATOMIC_RELEASE) {
    SAMEBROT_SCOPED("fence.acq_rel", ";" : :)
  }
  return from_bits<T>(bits);
}

// nvcc lets the other pointers of a call lead to any type of the same size.
SAMEBROT_BUILTIN(class T, class U) Bits atomic_get(const volatile U* place) {
  static_assert(sizeof(T) == sizeof(U), "the types of an atomic call differ in size");
  return to_bits(*const_cast<const U*>(place));
}

SAMEBROT_BUILTIN(class T, class U) void atomic_put(volatile U* place, const T& value) {
  static_assert(sizeof(T) == sizeof(U), "the types of an atomic call differ in size");
  __builtin_memcpy(const_cast<U*>(place), &value, sizeof(T));
}

// The weakest order that includes both.
constexpr int atomic_order(int success, int failure) {
  return success == __NV_ATOMIC_RELEASE && failure > __NV_ATOMIC_RELAXED && failure < success
             ? __NV_ATOMIC_ACQ_REL
             : (success > failure ? success : failure);
}

// nvcc adds to a pointer in bytes.
template <class T>
struct Operand {
  using Type = T;
};
template <class T>
struct Operand<T*> {
  using Type = unsigned long long;
};

}  // namespace samebrot_shim

#define SAMEBROT_DO(operation, ...) \
  samebrot_shim::atomic_access<samebrot_shim::Atomic::operation>(address, __VA_ARGS__)
#define SAMEBROT_BITS samebrot_shim::to_bits

SAMEBROT_BUILTIN(class T) T __nv_atomic_load_n(const volatile T* address, SAMEBROT_ORDER) {
  return SAMEBROT_DO(load, {}, order, scope);
}

SAMEBROT_BUILTIN(class T, class U)
void __nv_atomic_load(const volatile T* address, U* result, SAMEBROT_ORDER) {
  samebrot_shim::atomic_put(result, __nv_atomic_load_n(address, order, scope));
}

SAMEBROT_BUILTIN(class T)
void __nv_atomic_store_n(volatile T* address, samebrot_shim::Word<T> value, SAMEBROT_ORDER) {
  SAMEBROT_DO(store, SAMEBROT_BITS(value), order, scope);
}

SAMEBROT_BUILTIN(class T, class U)
void __nv_atomic_store(volatile T* address, U* value, SAMEBROT_ORDER) {
  SAMEBROT_DO(store, samebrot_shim::atomic_get<T>(value), order, scope);
}

SAMEBROT_BUILTIN(class T)
T __nv_atomic_exchange_n(volatile T* address, samebrot_shim::Word<T> value, SAMEBROT_ORDER) {
  return SAMEBROT_DO(exchange, SAMEBROT_BITS(value), order, scope);
}

SAMEBROT_BUILTIN(class T, class U, class V)
void __nv_atomic_exchange(volatile T* address, U* value, V* result, SAMEBROT_ORDER) {
  const samebrot_shim::Bits bits = samebrot_shim::atomic_get<T>(value);
  samebrot_shim::atomic_put(result, SAMEBROT_DO(exchange, bits, order, scope));
}

SAMEBROT_BUILTIN(class T, class U, class V)
bool __nv_atomic_compare_exchange(volatile T* address, U* expected, V* value, bool,
                                  int success_order, SAMEBROT_ORDER) {
  const samebrot_shim::Bits old = samebrot_shim::atomic_get<T>(expected);
  const T found = SAMEBROT_DO(compare, samebrot_shim::atomic_get<T>(value),
                              samebrot_shim::atomic_order(success_order, order), scope, old);
  if (SAMEBROT_BITS(found).low == old.low && SAMEBROT_BITS(found).high == old.high) return true;
  samebrot_shim::atomic_put(expected, found);
  return false;
}

SAMEBROT_BUILTIN(class T, class U)
bool __nv_atomic_compare_exchange_n(volatile T* address, U* expected, samebrot_shim::Word<T> value,
                                    bool is_weak, int success_order, SAMEBROT_ORDER) {
  return __nv_atomic_compare_exchange(address, expected, &value, is_weak, success_order, order,
                                      scope);
}

// clang-format off
#define SAMEBROT_UPDATE(name, operation, operand)                                          \
  SAMEBROT_BUILTIN(class T)                                                                \
  T __nv_atomic_fetch_##name(volatile T* address,                                          \
                             typename samebrot_shim::Operand<T>::Type value, SAMEBROT_ORDER) { \
    return SAMEBROT_DO(operation, SAMEBROT_BITS(operand), order, scope);                   \
  }                                                                                        \
  SAMEBROT_BUILTIN(class T)                                                                \
  void __nv_atomic_##name(volatile T* address,                                             \
                          typename samebrot_shim::Operand<T>::Type value, SAMEBROT_ORDER) { \
    __nv_atomic_fetch_##name(address, value, order, scope);                                \
  }
// clang-format on
SAMEBROT_UPDATE(add, add, value)
SAMEBROT_UPDATE(sub, add, 0U - value)
SAMEBROT_UPDATE(min, min, value)
SAMEBROT_UPDATE(max, max, value)
SAMEBROT_UPDATE(and, bit_and, value)
SAMEBROT_UPDATE(or, bit_or, value)
SAMEBROT_UPDATE(xor, bit_xor, value)

#undef SAMEBROT_UPDATE
#undef SAMEBROT_BITS
#undef SAMEBROT_DO
#undef SAMEBROT_ORDER
#undef SAMEBROT_BUILTIN
#undef SAMEBROT_OPERANDS
#undef SAMEBROT_ACCESS
#undef SAMEBROT_SCOPED
#undef SAMEBROT_CLUSTER
