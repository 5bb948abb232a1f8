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

  template <class Value, class Function>
  static SAMEBROT_INLINE Columns<Value> columns(const Function& row, double /*kind*/) {
    const auto rows = [&](int lane) {
      return _mm512_insertf64x4(_mm512_castpd256_pd512(_mm256_loadu_pd(row(lane))),
                                _mm256_loadu_pd(row(lane + 2)), 1);
    };
    const __m512d low = _mm512_unpacklo_pd(rows(0), rows(1));
    const __m512d high = _mm512_unpacklo_pd(rows(4), rows(5));
    return {_mm512_shuffle_f64x2(low, high, 0x88),
            _mm512_shuffle_f64x2(_mm512_unpackhi_pd(rows(0), rows(1)),
                                 _mm512_unpackhi_pd(rows(4), rows(5)), 0x88),
            _mm512_shuffle_f64x2(low, high, 0xdd)};
  }

  template <class Value, class Function>
  static SAMEBROT_INLINE Columns<Value> columns(const Function& row, float /*kind*/) {
    const auto rows = [&](int lane) {
      return _mm512_insertf32x8(
          _mm512_castps256_ps512(_mm256_loadu2_m128(row(lane + 4), row(lane))),
          _mm256_loadu2_m128(row(lane + 12), row(lane + 8)), 1);
    };
    const __m512 low = _mm512_unpacklo_ps(rows(0), rows(1));
    const __m512 high = _mm512_unpacklo_ps(rows(2), rows(3));
    return {_mm512_shuffle_ps(low, high, 0x44), _mm512_shuffle_ps(low, high, 0xee),
            _mm512_shuffle_ps(_mm512_unpackhi_ps(rows(0), rows(1)),
                              _mm512_unpackhi_ps(rows(2), rows(3)), 0x44)};
  }
};

}  // namespace

void sample_avx512(const fractal::Iterator& iterator, const SampleList& list) {
  std::visit(SimdSampler<Avx512>{list}, iterator);
}

}  // namespace samebrot::cpu
