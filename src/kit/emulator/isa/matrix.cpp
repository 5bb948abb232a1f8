#include "isa/matrix.hpp"

#include <bit>
#include <cmath>
#include <span>

#include "approx/formats.hpp"
#include "isa/float_format.hpp"

namespace samebrot::isa {
namespace {

using Rule = MatrixProduct::Rule;

constexpr unsigned columns_at_once = 8, most_floats = 512;
/// That of a zero, which takes no part in the alignment.
constexpr std::int32_t no_exponent = -4096;

/// Each is significand * 2^exponent. A subnormal keeps its format's least exponent.
struct Unpacked {
  std::array<float, most_floats> significands;
  std::array<std::int32_t, most_floats> exponents;
  bool are_finite = true;
};

float two_to_the(std::int32_t exponent) { return std::bit_cast<float>((exponent + 127) << 23); }

// A tf32 lies in the upper bits of its register.
Bits without_padding(Bits x, Type type) { return type == Type::tf32 ? x >> 13 : x; }

double value_of(Bits x, Type type) { return FloatFormat(type).value(without_padding(x, type)); }

void unpack(std::span<const Bits> values, Type type, float sign, Unpacked& unpacked) {
  const FloatFormat format(type);
  const int fraction_bits = std::countr_zero(format.smallest_normal());
  const auto bias = static_cast<std::int32_t>(format.one() >> fraction_bits);
  const auto magnitudes = static_cast<std::int32_t>(format.sign() - 1);
  const float unit = sign * two_to_the(-fraction_bits);
  std::int32_t largest = 0;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const auto x = static_cast<std::int32_t>(without_padding(values[index], type));
    const std::int32_t magnitude = x & magnitudes, field = std::max(magnitude >> fraction_bits, 1);
    const std::int32_t digits = magnitude - ((field - 1) << fraction_bits);
    unpacked.significands[index] = static_cast<float>(x == magnitude ? digits : -digits) * unit;
    unpacked.exponents[index] = magnitude == 0 ? no_exponent : field - bias;
    largest = std::max(largest, magnitude);
  }
  unpacked.are_finite = std::cmp_less(largest, format.infinity());
}

/// Adds blocks of products to the sums, which are of the format `Sum`.
template <class Sum>
class BlockAdder {
 public:
  BlockAdder(const MatrixProduct& product, Matrices& matrices)
      : product_(product),
        matrices_(matrices),
        kept_bits_(product.rule == Rule::blocks && width(product.a) == 8 ? 13 : 25) {
    unpack({matrices.a.data(), std::size_t{product.m} * product.k}, product.a,
           product.negates ? -1 : 1, a_);
    unpack({matrices.b.data(), std::size_t{matrices.rows_of_b} * product.n}, product.b, 1, b_);
  }

  void add_all() {
    for (unsigned row = 0; row < product_.m; ++row) {
      for (unsigned column = 0; column < product_.n; column += columns_at_once) {
        for (unsigned depth = 0; depth < product_.k; depth += product_.block)
          add(row * product_.k + depth, column, &matrices_.sums[row * product_.n + column]);
      }
    }
  }

 private:
  static constexpr bool is_float = std::is_same_v<Sum, approx::Float>;
  using Columns = std::array<std::int32_t, columns_at_once>;

  void add(unsigned first, unsigned column, Bits* sums) {
    const unsigned end = first + product_.block;
    Columns tops{}, totals{};
    for (unsigned each = 0; each < columns_at_once; ++each) {
      const auto sum = static_cast<approx::Bits>(sums[each]);
      tops[each] = Sum::magnitude(sum) != 0 ? Sum::exponent(sum) : is_float ? -133 : -21;
    }
    for (unsigned index = first; index < end; ++index) {
      const std::int32_t* row = &b_.exponents[matrices_.partners[index] * product_.n + column];
      for (unsigned each = 0; each < columns_at_once; ++each)
        tops[each] = std::max(tops[each], a_.exponents[index] + row[each]);
    }
    // Sixteen products, each below 2^27, just fit.
    for (unsigned index = first; index < end; ++index) {
      const unsigned row = matrices_.partners[index] * product_.n + column;
      const std::int32_t exponent = a_.exponents[index] + kept_bits_;
      for (unsigned each = 0; each < columns_at_once; ++each) {
        const std::int32_t shift = exponent + b_.exponents[row + each] - tops[each];
        totals[each] +=
            static_cast<std::int32_t>(a_.significands[index] * b_.significands[row + each] *
                                      two_to_the(std::max(shift, -64)));
      }
    }
    for (unsigned each = 0; each < columns_at_once; ++each) {
      const auto sum = static_cast<approx::Bits>(sums[each]);
      const double rough = a_.are_finite && b_.are_finite && Sum::is_finite(sum)
                               ? 0
                               : rough_sum(first, column + each, sum);
      sums[each] = std::isnan(rough)   ? Sum::nan
                   : std::isinf(rough) ? Sum::infinity | (rough < 0 ? Sum::sign : 0)
                                       : pack(sum, totals[each], tops[each]);
    }
  }

  /// Good enough to tell infinities and NaNs by.
  [[nodiscard]] double rough_sum(unsigned first, unsigned column, Bits sum) const {
    double total = value_of(sum, is_float ? Type::f32 : Type::f16);
    for (unsigned index = first; index < first + product_.block; ++index) {
      total += (product_.negates ? -1 : 1) * value_of(matrices_.a[index], product_.a) *
               value_of(matrices_.b[matrices_.partners[index] * product_.n + column], product_.b);
    }
    return total;
  }

  [[nodiscard]] approx::Bits pack(approx::Bits sum, std::int64_t total, int top) const {
    const int below = std::clamp(top - Sum::exponent(sum), 0, 32);
    const std::int64_t part = Sum::significand(sum) << kept_bits_ >> (Sum::fraction_bits + below);
    total += Sum::is_negative(sum) ? -part : part;
    constexpr auto rounding = is_float ? approx::Rounding::toward_zero : approx::Rounding::nearest;
    approx::Bits bits = Sum::template pack<rounding>(std::abs(total), top - kept_bits_);
    if (kept_bits_ < Sum::fraction_bits) bits &= ~0U << (Sum::fraction_bits - kept_bits_);
    return total < 0 && bits != 0 ? bits | Sum::sign : bits;
  }

  const MatrixProduct& product_;
  Matrices& matrices_;
  const int kept_bits_;
  Unpacked a_, b_;
};

Bits rounded(double x, Type type) {
  return FloatFormat(type).round(x, Rounding::nearest_even, false);
}

void convert(std::span<Bits> values, Type from, Type to) {
  if (from == to) return;
  for (Bits& x : values) x = rounded(value_of(x, from), to);
}

void add_blocks(const MatrixProduct& product, Matrices& matrices) {
  const std::span sums(matrices.sums.data(), std::size_t{product.m} * product.n);
  if (product.c == Type::f16 && product.d == Type::f16)
    return BlockAdder<approx::Half>(product, matrices).add_all();
  convert(sums, product.c, Type::f32);
  BlockAdder<approx::Float>(product, matrices).add_all();
  convert(sums, Type::f32, product.d);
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
  for (unsigned first = 0; first < product.m * product.n; first += warp_size) {
    std::copy_n(&matrices.sums[first], warp_size, sums.begin());
    for (unsigned depth = 0; depth < product.k; ++depth) {
      for (unsigned lane = 0; lane < warp_size; ++lane) {
        a[lane] = matrices.a[(first + lane) / product.n * product.k + depth];
        b[lane] = matrices.b[depth * product.n + (first + lane) % product.n];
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
