// The arithmetic of our cuBLAS. Every type is worked on as doubles, with no fused operation, and
// every sum runs from its first index to its last. So the results are the same on any machine.
#pragma once

#include <cstddef>
#include <vector>

namespace samebrot::blas {

/// Unlike std::complex's, its products and quotients are the same with every library.
struct Scalar {
  double real = 0, imaginary = 0;

  bool operator==(const Scalar&) const = default;
};

inline Scalar conjugate(Scalar x) { return {x.real, -x.imaginary}; }
inline Scalar operator+(Scalar a, Scalar b) { return {a.real + b.real, a.imaginary + b.imaginary}; }
inline Scalar operator-(Scalar x) { return {-x.real, -x.imaginary}; }
Scalar operator*(Scalar a, Scalar b);
Scalar operator/(Scalar a, Scalar b);
/// As BLAS measures it: the sum of its two parts' magnitudes.
double size_of(Scalar x);

/// Column after column. A real one has no second plane.
struct Matrix {
  Matrix(std::size_t row_count, std::size_t column_count, bool is_complex)
      : rows(row_count),
        columns(column_count),
        real(rows * columns),
        imaginary(is_complex ? real.size() : 0) {}

  [[nodiscard]] bool is_complex() const { return !imaginary.empty(); }
  [[nodiscard]] Scalar at(std::size_t row, std::size_t column) const {
    const std::size_t index = column * rows + row;
    return {real[index], is_complex() ? imaginary[index] : 0};
  }
  void set(std::size_t row, std::size_t column, Scalar value) {
    real[column * rows + row] = value.real;
    if (is_complex()) imaginary[column * rows + row] = value.imaginary;
  }
  /// Sets each element to value(row, column).
  template <class Value>
  void fill(const Value& value) {
    for (std::size_t column = 0; column < columns; ++column) {
      for (std::size_t row = 0; row < rows; ++row) set(row, column, value(row, column));
    }
  }

  std::size_t rows, columns;
  std::vector<double> real, imaginary;
};

Matrix transposed(const Matrix& matrix, bool conjugates = false);
Matrix operator*(const Matrix& a, const Matrix& b);
Matrix operator*(Scalar factor, Matrix matrix);
Matrix operator+(Matrix a, const Matrix& b);
/// triangle * b. The other half takes no part, where its zeros would make NaNs of infinities.
Matrix triangle_times(const Matrix& triangle, bool is_upper, const Matrix& b);
/// The x for which triangle * x = b.
Matrix solve(const Matrix& triangle, bool is_upper, Matrix b);
/// The root of the sum of all the squares.
double norm(const Matrix& matrix);
/// Makes it L and U, with rows exchanged if `pivots` is not null. Returns the first step, from 1,
/// whose pivot is zero, or else 0.
int factorise(Matrix& matrix, Matrix* pivots);
/// The x for which a * x = b, or a' * x = b, from what factorise() has made of a.
Matrix solve_factorised(const Matrix& factors, const Matrix& pivots, bool transposes, Matrix b);

}  // namespace samebrot::blas
