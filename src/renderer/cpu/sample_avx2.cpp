// Compiled for AVX2 with FMA.
#include "cpu/sample_simd.hpp"

namespace samebrot::cpu {
namespace {

struct Avx2 {
  using Arch = xsimd::fma3<xsimd::avx2>;
  static constexpr std::size_t direct_vectors = 6;
  /// Most cores whose widest set this is have adders beside their multipliers.
  static constexpr bool free_doubling = true;

  static __m256d fma(__m256d a, __m256d b, __m256d c) { return _mm256_fmadd_pd(a, b, c); }
  static __m256 fma(__m256 a, __m256 b, __m256 c) { return _mm256_fmadd_ps(a, b, c); }
  static __m256d fnma(__m256d a, __m256d b, __m256d c) { return _mm256_fnmadd_pd(a, b, c); }
  static __m256 fnma(__m256 a, __m256 b, __m256 c) { return _mm256_fnmadd_ps(a, b, c); }

  template <class Value, class Function>
  static SAMEBROT_INLINE Columns<Value> columns(const Function& row, double /*kind*/) {
    const auto pairs = [&](int lane, int column) {
      return _mm256_loadu2_m128d(row(lane + 2) + column, row(lane) + column);
    };
    const __m256d even = pairs(0, 0);
    const __m256d odd = pairs(1, 0);
    return {_mm256_unpacklo_pd(even, odd), _mm256_unpackhi_pd(even, odd),
            _mm256_unpacklo_pd(pairs(0, 2), pairs(1, 2))};
  }

  template <class Value, class Function>
  static SAMEBROT_INLINE Columns<Value> columns(const Function& row, float /*kind*/) {
    const auto rows = [&](int lane) { return _mm256_loadu2_m128(row(lane + 4), row(lane)); };
    const __m256 low = _mm256_unpacklo_ps(rows(0), rows(1));
    const __m256 high = _mm256_unpacklo_ps(rows(2), rows(3));
    return {_mm256_shuffle_ps(low, high, 0x44), _mm256_shuffle_ps(low, high, 0xee),
            _mm256_shuffle_ps(_mm256_unpackhi_ps(rows(0), rows(1)),
                              _mm256_unpackhi_ps(rows(2), rows(3)), 0x44)};
  }
};

}  // namespace

void sample_avx2(const fractal::Iterator& iterator, const SampleList& list) {
  std::visit(SimdSampler<Avx2>{list}, iterator);
}

}  // namespace samebrot::cpu
