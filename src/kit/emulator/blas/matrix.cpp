#include "blas/matrix.hpp"

#include <algorithm>
#include <cmath>

namespace samebrot::blas {
namespace {

// In pieces that stay in the cache, which leaves the order of each sum as it is.
void add_product(const std::vector<double>& a, const std::vector<double>& b, double sign,
                 std::size_t rows, std::vector<double>& sums) {
  if (a.empty() || b.empty()) return;
  constexpr std::size_t most_rows = 128, most_depths = 128;
  const std::size_t depths = a.size() / rows, columns = b.size() / depths;
  for (std::size_t first = 0; first < depths; first += most_depths) {
    const std::size_t end = std::min(first + most_depths, depths);
    for (std::size_t top = 0; top < rows; top += most_rows) {
      const std::size_t count = std::min(most_rows, rows - top);
      for (std::size_t column = 0; column < columns; ++column) {
        double* __restrict const sum = &sums[column * rows + top];
        const double* const factors = &b[column * depths];
        std::size_t depth = first;
        for (; depth + 4 <= end; depth += 4) {
          const double* const x = &a[depth * rows + top];
          const double p = sign * factors[depth], q = sign * factors[depth + 1],
                       r = sign * factors[depth + 2], s = sign * factors[depth + 3];
          for (std::size_t row = 0; row < count; ++row)
            sum[row] = sum[row] + x[row] * p + x[rows + row] * q + x[2 * rows + row] * r +
                       x[3 * rows + row] * s;
        }
        for (; depth < end; ++depth) {
          for (std::size_t row = 0; row < count; ++row)
            sum[row] += a[depth * rows + top + row] * (sign * factors[depth]);
        }
      }
    }
  }
}

void exchange_rows(Matrix& matrix, std::size_t one, std::size_t other) {
  for (std::size_t column = 0; column < matrix.columns; ++column) {
    const Scalar kept = matrix.at(one, column);
    matrix.set(one, column, matrix.at(other, column));
    matrix.set(other, column, kept);
  }
}

}  // namespace

double size_of(Scalar x) { return std::abs(x.real) + std::abs(x.imaginary); }

// A real factor leaves an infinite one alone.
Scalar operator*(Scalar a, Scalar b) {
  if (a.imaginary == 0) return {a.real * b.real, b.imaginary == 0 ? 0 : a.real * b.imaginary};
  return {a.real * b.real - a.imaginary * b.imaginary, a.real * b.imaginary + a.imaginary * b.real};
}

Scalar operator/(Scalar a, Scalar b) {
  if (b.imaginary == 0) return {a.real / b.real, a.imaginary == 0 ? 0 : a.imaginary / b.real};
  const double unit = std::ldexp(1, std::ilogb(size_of(b)));
  const Scalar scaled = b / Scalar{unit};
  return a * conjugate(scaled) / Scalar{(scaled * conjugate(scaled)).real} / Scalar{unit};
}

Matrix transposed(const Matrix& matrix, bool conjugates) {
  constexpr std::size_t tile = 16;
  Matrix result(matrix.columns, matrix.rows, matrix.is_complex());
  for (std::size_t top = 0; top < matrix.rows; top += tile) {
    for (std::size_t across = 0; across < matrix.columns; ++across) {
      for (std::size_t down = top; down < std::min(top + tile, matrix.rows); ++down)
        result.set(across, down,
                   conjugates ? conjugate(matrix.at(down, across)) : matrix.at(down, across));
    }
  }
  return result;
}

Matrix operator*(const Matrix& a, const Matrix& b) {
  Matrix result(a.rows, b.columns, a.is_complex() || b.is_complex());
  add_product(a.real, b.real, 1, a.rows, result.real);
  add_product(a.imaginary, b.imaginary, -1, a.rows, result.real);
  add_product(a.real, b.imaginary, 1, a.rows, result.imaginary);
  add_product(a.imaginary, b.real, 1, a.rows, result.imaginary);
  return result;
}

Matrix operator*(Scalar factor, Matrix matrix) {
  matrix.fill([&](std::size_t row, std::size_t column) { return factor * matrix.at(row, column); });
  return matrix;
}

Matrix operator+(Matrix a, const Matrix& b) {
  if (b.is_complex()) a.imaginary.resize(a.real.size());
  a.fill(
      [&](std::size_t row, std::size_t column) { return a.at(row, column) + b.at(row, column); });
  return a;
}

Matrix triangle_times(const Matrix& triangle, bool is_upper, const Matrix& b) {
  Matrix result(b.rows, b.columns, b.is_complex());
  for (std::size_t column = 0; column < b.columns; ++column) {
    for (std::size_t depth = 0; depth < b.rows; ++depth) {
      const Scalar x = b.at(depth, column);
      for (std::size_t row = is_upper ? 0 : depth; row < (is_upper ? depth + 1 : b.rows); ++row)
        result.set(row, column, result.at(row, column) + x * triangle.at(row, depth));
    }
  }
  return result;
}

Matrix solve(const Matrix& triangle, bool is_upper, Matrix b) {
  const std::size_t size = b.rows;
  for (std::size_t column = 0; column < b.columns; ++column) {
    for (std::size_t turn = 0; turn < size; ++turn) {
      const std::size_t known = is_upper ? size - 1 - turn : turn;
      const Scalar x = b.at(known, column) / triangle.at(known, known);
      b.set(known, column, x);
      for (std::size_t row = is_upper ? 0 : known + 1; row < (is_upper ? known : size); ++row)
        b.set(row, column, b.at(row, column) + -(x * triangle.at(row, known)));
    }
  }
  return b;
}

// Scaled by a power of two, so that no square overflows.
double norm(const Matrix& matrix) {
  double largest = 0, sum = 0;
  for (const auto* plane : {&matrix.real, &matrix.imaginary}) {
    for (const double x : *plane) largest = std::fmax(largest, std::abs(x));
  }
  const double unit = std::isnormal(largest) ? std::ldexp(1, std::ilogb(largest)) : 1;
  for (const auto* plane : {&matrix.real, &matrix.imaginary}) {
    for (const double x : *plane) sum += x / unit * (x / unit);
  }
  return std::sqrt(sum) * unit;
}

int factorise(Matrix& matrix, Matrix* pivots) {
  const std::size_t size = matrix.rows;
  int singular = 0;
  for (std::size_t step = 0; step < size; ++step) {
    std::size_t best = step;
    for (std::size_t row = step + 1; pivots != nullptr && row < size; ++row) {
      if (size_of(matrix.at(row, step)) > size_of(matrix.at(best, step))) best = row;
    }
    if (pivots != nullptr) pivots->real[step] = static_cast<double>(best + 1);
    exchange_rows(matrix, step, best);
    const Scalar pivot = matrix.at(step, step);
    if (pivot == Scalar{} && singular == 0) singular = static_cast<int>(step + 1);
    for (std::size_t row = step + 1; pivot != Scalar{} && row < size; ++row) {
      const Scalar factor = matrix.at(row, step) / pivot;
      matrix.set(row, step, factor);
      for (std::size_t column = step + 1; column < size; ++column)
        matrix.set(row, column, matrix.at(row, column) + -(factor * matrix.at(step, column)));
    }
  }
  return singular;
}

Matrix solve_factorised(const Matrix& factors, const Matrix& pivots, bool transposes, Matrix b) {
  const auto exchange = [&](std::size_t step) {
    const double row = std::clamp(pivots.real[step], 1.0, static_cast<double>(b.rows));
    exchange_rows(b, step, static_cast<std::size_t>(row) - 1);
  };
  Matrix lower = factors;
  for (std::size_t index = 0; index < lower.rows; ++index) lower.set(index, index, {1});
  if (transposes) {
    b = solve(transposed(lower), true, solve(transposed(factors), false, std::move(b)));
    for (std::size_t step = pivots.columns; step-- > 0;) exchange(step);
    return b;
  }
  for (std::size_t step = 0; step < pivots.columns; ++step) exchange(step);
  return solve(factors, true, solve(lower, false, std::move(b)));
}

}  // namespace samebrot::blas
