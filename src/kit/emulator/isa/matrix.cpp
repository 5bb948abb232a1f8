#include "isa/matrix.hpp"

#include <bit>
#include <span>

#include "isa/float_format.hpp"

namespace samebrot::isa {
namespace {

using Rule = MatrixProduct::Rule;

// A tf32 lies in the upper bits of its register.
int padding_of(Type type) { return type == Type::tf32 ? 13 : 0; }

double value_of(Bits x, Type type) { return FloatFormat(type).value(x >> padding_of(type)); }

Factors factors_of(const Bits* values, unsigned count, Type type, bool negates) {
  const FloatFormat format(type);
  const int fraction_bits = std::countr_zero(format.smallest_normal());
  return {values,
          count,
          padding_of(type),
          fraction_bits,
          static_cast<int>(format.one() >> fraction_bits),
          static_cast<std::int32_t>(format.nan()),
          static_cast<std::int32_t>(format.infinity()),
          negates ? -1.0F : 1.0F};
}

Bits rounded(double x, Type type) {
  return FloatFormat(type).round(x, Rounding::nearest_even, false);
}

void convert(std::span<Bits> values, Type from, Type to) {
  if (from == to) return;
  for (Bits& x : values) x = rounded(value_of(x, from), to);
}

void add_blocks(const MatrixProduct& product, Matrices& matrices) {
  const std::span sums(matrices.sums.data(), std::size_t{product.m} * product.n);
  const Type type = product.c == product.d ? product.d : Type::f32;
  convert(sums, product.c, type);
  product.vector_set->add_blocks(
      {factors_of(matrices.a.data(), product.m * product.k, product.a, product.negates),
       factors_of(matrices.b.data(), matrices.rows_of_b * product.n, product.b, false),
       matrices.partners.data(), sums.data(), product.m, product.n, product.k, product.block,
       product.rule == Rule::blocks && width(product.a) == 8 ? 13 : 25, type == Type::f16});
  convert(sums, type, product.d);
}

// Of the four elements in a register, the first two make one product of halves, and the others the
// next. C is added last.
void add_through_halves(MatrixProduct product, Matrices& matrices) {
  const std::size_t factors = std::size_t{product.m} * product.k;
  convert({matrices.a.data(), factors}, std::exchange(product.a, Type::f16), Type::f16);
  convert({matrices.b.data(), std::size_t{matrices.rows_of_b} * product.n},
          std::exchange(product.b, Type::f16), Type::f16);
  const auto reorder = [&](auto& elements) {
    for (std::size_t row = 0; row < factors; row += product.k) {
      std::array<Bits, 32> given{};
      std::copy_n(&elements[row], product.k, given.begin());
      for (std::size_t at = 0; at < product.k; ++at) {
        elements[row + at / 2 % 2 * (product.k / 2) + at / 4 * 2 + at % 2] =
            static_cast<std::decay_t<decltype(elements[0])>>(given[at]);
      }
    }
  };
  reorder(matrices.a);
  reorder(matrices.partners);
  std::array<Bits, 128> given{};
  std::swap_ranges(given.begin(), given.end(), matrices.sums.begin());
  product.block = product.k / 2;
  add_blocks(product, matrices);
  for (std::size_t index = 0; index < given.size(); ++index) {
    Bits& sum = matrices.sums[index];
    sum = rounded(value_of(sum, product.d) + value_of(given[index], product.c), product.d);
  }
}

/// Calls sum = finish(sum, term), where term(depth) gives a pair of factors.
template <class Finish>
void for_each_sum(const MatrixProduct& product, Matrices& matrices, const Finish& finish) {
  for (unsigned row = 0; row < product.m; ++row) {
    for (unsigned column = 0; column < product.n; ++column) {
      Bits& sum = matrices.sums[row * product.n + column];
      sum = finish(sum, [&](unsigned depth) {
        const unsigned index = row * product.k + depth;
        return std::pair(matrices.a[index],
                         matrices.b[matrices.partners[index] * product.n + column]);
      });
    }
  }
}

void add_one_by_one(const MatrixProduct& product, Matrices& matrices) {
  for_each_sum(product, matrices, [&](Bits sum, const auto& term) {
    const auto times = [&](unsigned depth) {
      const auto [a, b] = term(depth);
      return static_cast<float>(value_of(a, product.a) * value_of(b, product.b));
    };
    const auto c = static_cast<float>(value_of(sum, product.c));
    if (product.d == Type::f16)
      return rounded((times(0) + times(1) + c) + (times(2) + times(3)), product.d);
    return rounded(0.0F + times(0) + times(1) + times(2) + times(3) + c, product.d);
  });
}

void add_integers(const MatrixProduct& product, Matrices& matrices) {
  for (Bits& x : std::span(matrices.a).first(std::size_t{product.m} * product.k))
    x = extend(x, product.a);
  for (Bits& x : std::span(matrices.b).first(std::size_t{matrices.rows_of_b} * product.n))
    x = extend(x, product.b);
  for_each_sum(product, matrices, [&](Bits sum, const auto& term) {
    sum = extend(sum, Type::s32);
    for (unsigned depth = 0; depth < product.k; ++depth) {
      const auto [a, b] = term(depth);
      sum += product.rule == Rule::bit_xor ? a ^ b : a * b;
    }
    if (product.saturates)
      sum = static_cast<Bits>(saturate(static_cast<std::int64_t>(sum), 32, true));
    return sum & low_bits(32);
  });
}

// A warp's worth of the sums at a time.
void add_doubles(const MatrixProduct& product, Matrices& matrices) {
  alignas(64) std::array<std::array<Bits, warp_size>, 3> registers{};
  auto& [sums, a, b] = registers;
  constexpr std::int32_t bytes = sizeof registers[0];
  constexpr unsigned columns = 8;
  for (unsigned first = 0; first < product.m * product.n; first += warp_size) {
    std::copy_n(&matrices.sums[first], warp_size, sums.begin());
    for (unsigned depth = 0; depth < product.k; ++depth) {
      for (unsigned lane = 0; lane < warp_size; ++lane) {
        a[lane] = matrices.a[(first + lane) / columns * product.k + depth];
        b[lane] = matrices.b[depth * columns + lane % columns];
      }
      product.fma.run(reinterpret_cast<std::byte*>(&registers), {0, bytes, 2 * bytes, 0}, ~Mask{0},
                      product.fma.detail);
    }
    std::ranges::copy(sums, &matrices.sums[first]);
  }
}

}  // namespace

void multiply(const MatrixProduct& product, Matrices& matrices) {
  switch (product.rule) {
    case Rule::blocks:
      return add_blocks(product, matrices);
    case Rule::through_halves:
      return add_through_halves(product, matrices);
    case Rule::one_by_one:
      return add_one_by_one(product, matrices);
    case Rule::doubles:
      return add_doubles(product, matrices);
    default:
      return add_integers(product, matrices);
  }
}

}  // namespace samebrot::isa
