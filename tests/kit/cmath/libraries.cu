// Libraries that overload the same names still compile, and their real functions are ours.
#include <cuda_fp16.h>
#include <thrust/complex.h>

#include <Eigen/Core>
#include <complex>
#include <cuda/std/cmath>
#include <cuda/std/complex>
#include <random>
#include <valarray>

#include "spellings.hpp"

__global__ void uses(float* x, __half* half) {
  const thrust::complex<float> z(x[0], x[1]);
  x[0] = abs(pow(exp(z), 2) + log(z) + sqrt(z)) + norm(z);
  x[1] = cuda::std::exp(x[2]) + cuda::std::exp(cuda::std::complex<float>(x[3], 1)).real();
  x[2] = Eigen::Array3f(x[4], x[5], x[6]).exp().log().matrix().norm();
  *half = hexp(*half) + __float2half(tanhf(*half));
}

static int check_libraries(float x) {
  const float real_part = ours::exp(x) * ours::cos(x);
  SAMEBROT_SAME(std::exp(std::valarray<float>(x, 1))[0], ours::exp(x));
  SAMEBROT_SAME(cuda::std::exp(x), ours::exp(x));
  SAMEBROT_SAME(Eigen::Array3f(x, x, x).eval().sinh()[0], ours::sinh(x));
  SAMEBROT_SAME(exp(thrust::complex<float>(x, x)).real(), +real_part);
  SAMEBROT_SAME(std::exp(std::complex<float>(x, x)).real(), +real_part);

  std::mt19937 engine(static_cast<unsigned>(x * 1000));
  std::mt19937 twin = engine;
  SAMEBROT_SAME(std::exponential_distribution<float>()(engine),
                -ours::log(1 - std::generate_canonical<float, 24>(twin)));
  SAMEBROT_EXPECT(std::isfinite(std::gamma_distribution<double>(x)(engine)));
  return 0;
}

int main(int argc, char**) {
  for (int step = 1; step < 500; ++step) {
    if (!passed("host code", check_libraries(static_cast<float>(step * argc) / 301))) return 1;
  }
}
