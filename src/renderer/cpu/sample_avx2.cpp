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
};

}  // namespace

void sample_avx2(const fractal::Iterator& iterator, const SampleList& list) {
  std::visit(SimdSampler<Avx2>{list}, iterator);
}

}  // namespace samebrot::cpu
