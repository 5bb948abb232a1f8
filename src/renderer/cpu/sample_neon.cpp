// Compiled for AArch64, where NEON is always present.
#include "cpu/sample_simd.hpp"

namespace samebrot::cpu {
namespace {

struct Neon {
  using Arch = xsimd::neon64;
  static constexpr std::size_t direct_vectors = 8;
  static constexpr bool free_doubling = false;

  static float64x2_t fma(float64x2_t a, float64x2_t b, float64x2_t c) { return vfmaq_f64(c, a, b); }
  static float32x4_t fma(float32x4_t a, float32x4_t b, float32x4_t c) { return vfmaq_f32(c, a, b); }
  static float64x2_t fnma(float64x2_t a, float64x2_t b, float64x2_t c) {
    return vfmsq_f64(c, a, b);
  }
  static float32x4_t fnma(float32x4_t a, float32x4_t b, float32x4_t c) {
    return vfmsq_f32(c, a, b);
  }

  template <class Value, class Function>
  static SAMEBROT_INLINE Columns<Value> columns(const Function& row, double /*kind*/) {
    const auto column = [&](int at) { return Value{row(0)[at], row(1)[at]}; };
    return {column(0), column(1), column(2)};
  }

  template <class Value, class Function>
  static SAMEBROT_INLINE Columns<Value> columns(const Function& row, float /*kind*/) {
    const auto column = [&](int at) {
      return Value{row(0)[at], row(1)[at], row(2)[at], row(3)[at]};
    };
    return {column(0), column(1), column(2)};
  }
};

}  // namespace

void sample_neon(const fractal::Iterator& iterator, const SampleList& list) {
  std::visit(SimdSampler<Neon>{list}, iterator);
}

}  // namespace samebrot::cpu
