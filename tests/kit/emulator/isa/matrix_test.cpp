// The recorded kernels hold this processor's set to a GPU. This holds the baseline to that set.
#include "isa/matrix.hpp"

#include <doctest/doctest.h>

#include <memory>
#include <random>

#include "isa/float_format.hpp"

namespace samebrot::isa {
namespace {

/// `spread` is how many low bits vary from those of 1, apart from the sign.
Bits draw(std::mt19937_64& random, Type type, unsigned spread) {
  const FloatFormat format(type);
  const Bits varying = format.sign() | format.magnitude(low_bits(spread));
  const Bits bits = random() % 8 == 0 ? 0 : format.one() ^ (random() & varying);
  return type == Type::tf32 ? bits << 13U : bits;
}

TEST_CASE("the tensor cores' sums are the same with either set of kernels") {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed)
  const auto best = std::make_unique<Matrices>(), baseline = std::make_unique<Matrices>();
  for (const auto& [factor, sum] : {std::pair(Type::f16, Type::f16),
                                    {Type::f16, Type::f32},
                                    {Type::bf16, Type::f32},
                                    {Type::tf32, Type::f32},
                                    {Type::e4m3, Type::f16},
                                    {Type::e5m2, Type::f32}}) {
    const unsigned depth = 256 / width(factor);
    const MatrixProduct product{
        MatrixProduct::Rule::blocks, 16, 8, depth, factor, factor, sum, sum, depth};
    MatrixProduct on_baseline = product;
    on_baseline.vector_set = &baseline_set;
    for (unsigned round = 0; round < 200; ++round) {
      best->rows_of_b = depth;
      for (unsigned index = 0; index < product.m * depth; ++index) {
        best->a[index] = draw(random, factor, round % 20);
        best->b[index] = draw(random, factor, round % 20);
        best->partners[index] = static_cast<std::uint8_t>(index % depth);
        best->sums[index] = draw(random, sum, round % 32);
      }
      *baseline = *best;
      multiply(product, *best);
      multiply(on_baseline, *baseline);
      REQUIRE(best->sums == baseline->sums);
    }
  }
}

}  // namespace
}  // namespace samebrot::isa
