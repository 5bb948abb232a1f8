// Our functions need a processor that rounds to nearest and keeps subnormals. On the way to a good
// result they may also raise a flag, or spring a trap. This keeps all that from the caller.
#pragma once

#include "samebrot/math/types.hpp"

namespace samebrot::effects {

// The processor's modes and flags. Those for underflow and an inexact result do not matter.
#if defined(__aarch64__)
using Environment = detail::Uint64;  // FPCR, then FPSR.
inline constexpr Environment usual_modes = 0;
inline constexpr Environment mode_bits = 0xffff'ffff'0000'0000;
inline constexpr Environment error_bits = 0x7;

static inline Environment get_environment() {
  Environment modes = 0;
  Environment flags = 0;
  __asm__ volatile("mrs %0, fpcr\n\tmrs %1, fpsr" : "=r"(modes), "=r"(flags) : : "memory");
  return modes << 32 | flags;
}
static inline void set_environment(Environment all) {
  const Environment modes = all >> 32;
  const Environment flags = all & ~mode_bits;
  __asm__ volatile("msr fpcr, %0\n\tmsr fpsr, %1" : : "r"(modes), "r"(flags) : "memory");
}
#else
using Environment = detail::Uint32;  // MXCSR.
inline constexpr Environment usual_modes = 0x1f80;
inline constexpr Environment mode_bits = 0xffc0;
inline constexpr Environment error_bits = 0xd;

static inline Environment get_environment() {
  Environment all = 0;
  __asm__ volatile("stmxcsr %0" : "=m"(all) : : "memory");
  return all;
}
static inline void set_environment(Environment all) {
  __asm__ volatile("ldmxcsr %0" : : "m"(all) : "memory");
}
#endif

// The compiler can then know nothing of the value.
template <class Value>
static inline void obscure(Value& value) {
  __asm__ volatile("" : "+m"(value));
}

// Reading the modes would take as long as exp does.
static inline bool rounds_to_nearest() {
  float tiny = 0x1p-60F;
  obscure(tiny);
  return 1 + tiny == 1 - tiny;
}

namespace {  // NOLINT(google-build-namespaces): as in primitives.hpp, each file has its own.
class UsualEnvironment {
 public:
  UsualEnvironment() {
    if ((saved_ & mode_bits) != usual_modes) set_environment((saved_ & ~mode_bits) | usual_modes);
  }
  ~UsualEnvironment() {
    if (((get_environment() ^ saved_) & (mode_bits | error_bits)) != 0) set_environment(saved_);
  }

 private:
  Environment saved_ = get_environment();
};

template <class... Parameters>
struct Guard {
  // Not inlined, or the caller's own arithmetic could move into it.
  template <class Result>
  static __attribute__((noinline)) Result call(Result (*function)(Parameters...),
                                               Parameters... each) {
    const UsualEnvironment scope;
    effects::obscure(function);
    return function(each...);
  }
};
}  // namespace

}  // namespace samebrot::effects
