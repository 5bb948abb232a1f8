// Compiled for AVX-512 F, CD, DQ and BW.
#include "cpu/sample_simd.hpp"

namespace samebrot::cpu {
namespace {

struct Avx512 {
  using Arch = xsimd::avx512dq;
  static constexpr std::size_t direct_vectors = 5;
  static constexpr bool free_doubling = false;

  static __m512d fma(__m512d a, __m512d b, __m512d c) { return _mm512_fmadd_pd(a, b, c); }
  static __m512 fma(__m512 a, __m512 b, __m512 c) { return _mm512_fmadd_ps(a, b, c); }
  static __m512d fnma(__m512d a, __m512d b, __m512d c) { return _mm512_fnmadd_pd(a, b, c); }
  static __m512 fnma(__m512 a, __m512 b, __m512 c) { return _mm512_fnmadd_ps(a, b, c); }
};

}  // namespace

void sample_avx512(const fractal::Iterator& iterator, const SampleList& list) {
  std::visit(SimdSampler<Avx512>{list}, iterator);
}

}  // namespace samebrot::cpu
