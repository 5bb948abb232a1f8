// cuBLAS's batches of linear systems: their LU factors, solutions and inverses.
#include "api/blas_call.hpp"

namespace samebrot::device::api {
namespace {

Operand listed(const BlasCall& blas, const void* list, Count rows, Count columns, Count step) {
  Operand matrices = blas.matrix(list, rows, columns, step);
  matrices.is_listed = true;
  return matrices;
}

/// So many for each member of the batch.
Operand integers(const void* start, Count count) {
  return {.start = address_of(start), .type = {ptx::Type::s32}, .columns = count, .stride = count};
}

/// Of no exchanges if the program has none.
Matrix load_pivots(Work& work, const Operand& pivots) {
  return pivots.start == 0 ? Matrix(1, 0, false) : work.load(pivots);
}

void store_inverse(Work& work, const Matrix& factors, const Matrix& pivots, const Operand& inverse,
                   const Operand& outcome) {
  Matrix unit(factors.rows, factors.rows, factors.is_complex());
  std::size_t singular = 0;
  for (std::size_t index = factors.rows; index-- > 0;) {
    unit.set(index, index, {1});
    if (factors.at(index, index) == Scalar{}) singular = index + 1;
  }
  work.store(inverse, solve_factorised(factors, pivots, false, std::move(unit)));
  work.store(outcome, Scalar{static_cast<double>(singular)});
}

}  // namespace

void cublasXgetrfBatched(Call& call, Handle handle, Count n, void* a, Count step, void* pivots,
                         void* singular, Count batch) {
  const BlasCall blas(call, handle);
  blas.run(
      [matrices = listed(blas, a, n, n, step), exchanges = integers(pivots, n),
       outcomes = integers(singular, 1)](Work& work) {
        Matrix matrix = work.load(matrices), rows(1, matrix.rows, false);
        const int outcome = factorise(matrix, exchanges.start == 0 ? nullptr : &rows);
        work.store(matrices, matrix);
        if (exchanges.start != 0) work.store(exchanges, rows);
        if (outcomes.start != 0) work.store(outcomes, Scalar{static_cast<double>(outcome)});
      },
      batch);
}

void cublasXgetrsBatched(Call& call, Handle handle, int operation, Count n, Count columns,
                         const void* a, Count a_step, const void* pivots, void* b, Count b_step,
                         int* bad_argument, Count batch) {
  const BlasCall blas(call, handle);
  require(operation >= 0 && operation <= 2);
  at(bad_argument) = 0;
  blas.run(
      [factors = listed(blas, a, n, n, a_step), exchanges = integers(pivots, n),
       given = listed(blas, b, n, columns, b_step), operation](Work& work) {
        Matrix matrix = work.load(factors);
        if (operation == 2) matrix = transposed(transposed(matrix), true);
        const Matrix rows = load_pivots(work, exchanges);
        work.store(given, solve_factorised(matrix, rows, operation != 0, work.load(given)));
      },
      batch);
}

void cublasXgetriBatched(Call& call, Handle handle, Count n, const void* a, Count a_step,
                         const void* pivots, void* c, Count c_step, void* singular, Count batch) {
  const BlasCall blas(call, handle);
  blas.run(
      [factors = listed(blas, a, n, n, a_step), exchanges = integers(pivots, n),
       inverses = listed(blas, c, n, n, c_step), outcomes = integers(singular, 1)](Work& work) {
        const Matrix matrix = work.load(factors);
        store_inverse(work, matrix, load_pivots(work, exchanges), inverses, outcomes);
      },
      batch);
}

void cublasXmatinvBatched(Call& call, Handle handle, Count n, const void* a, Count a_step, void* c,
                          Count c_step, void* singular, Count batch) {
  constexpr Count largest = 32;
  const BlasCall blas(call, handle);
  require(n <= largest);
  blas.run(
      [matrices = listed(blas, a, n, n, a_step), inverses = listed(blas, c, n, n, c_step),
       outcomes = integers(singular, 1)](Work& work) {
        Matrix matrix = work.load(matrices), rows(1, matrix.rows, false);
        factorise(matrix, &rows);
        store_inverse(work, matrix, rows, inverses, outcomes);
      },
      batch);
}

}  // namespace samebrot::device::api
