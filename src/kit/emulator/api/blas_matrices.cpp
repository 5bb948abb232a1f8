// cuBLAS's routines of levels 2 and 3. A vector is a matrix of one row, so those of level 2 are
// worked out as their transposes.
#include "api/blas_call.hpp"
#include "device/stop.hpp"

namespace samebrot::device::api {
namespace {

enum Operation : std::uint8_t { as_it_is, transposes, conjugates_and_transposes };

/// A matrix as a product takes it.
struct Term {
  /// A triangle stands for all of one that is symmetric, or Hermitian.
  enum class Mirror : std::uint8_t { none, symmetric, hermitian };

  [[nodiscard]] Matrix load(Work& work) const {
    Matrix matrix = work.load(operand);
    if (mirror != Mirror::none) {
      matrix.fill([&](std::size_t down, std::size_t across) {
        const bool is_stored =
            down == across || (down > across) == (operand.part == Operand::Part::lower);
        const Scalar x = is_stored ? matrix.at(down, across) : matrix.at(across, down);
        return mirror == Mirror::symmetric ? x
               : down == across            ? Scalar{x.real}
               : is_stored                 ? x
                                           : conjugate(x);
      });
    }
    return operation == as_it_is ? std::move(matrix)
                                 : transposed(matrix, operation == conjugates_and_transposes);
  }
  [[nodiscard]] bool is_upper() const {
    return (operand.part == Operand::Part::upper) == (operation == as_it_is);
  }

  Operand operand;
  int operation = as_it_is;
  Mirror mirror = Mirror::none;
};

/// `rows` and `columns` are those after the operation.
Term term(const BlasCall& blas, const void* start, int operation, Count rows, Count columns,
          Count step) {
  require(operation >= as_it_is && operation <= conjugates_and_transposes);
  if (operation != as_it_is) std::swap(rows, columns);
  return {blas.matrix(start, rows, columns, step), operation};
}

Term mirrored(const BlasCall& blas, const void* start, Count size, Count step, int fill_mode) {
  return {blas.triangle(start, size, step, fill_mode), as_it_is,
          blas.is_variant ? Term::Mirror::hermitian : Term::Mirror::symmetric};
}

Term triangular(const BlasCall& blas, const void* start, Count size, Count step, int fill_mode,
                int operation, int is_unit) {
  require(operation >= as_it_is && operation <= conjugates_and_transposes &&
          (is_unit == 0 || is_unit == 1));
  Term made{blas.triangle(start, size, step, fill_mode), operation};
  made.operand.lacks_diagonal = is_unit != 0;
  return made;
}

Operand level_two_vector(const BlasCall& blas, const void* start, Count count, Count step) {
  require(count >= 0 && step != 0);
  return blas.vector(start, count, step);
}

/// c = alpha a b + beta c, or the transpose of that if c is a vector.
struct Product {
  Product& listed() {
    a.operand.is_listed = b.operand.is_listed = c.is_listed = true;
    return *this;
  }
  Product& strided(long long of_a, long long of_b, long long of_c) {
    std::tie(a.operand.stride, b.operand.stride, c.stride) = std::tie(of_a, of_b, of_c);
    return *this;
  }
  void check_apart(Work& work) const {
    if (a.operand.rows * a.operand.columns == 0 || c.rows * c.columns == 0) return;
    const Address result = work.start_of(c);
    if (result != 0 && (result == work.start_of(a.operand) || result == work.start_of(b.operand)))
      stop(
          Cause::fault,
          "a product of cuBLAS's is stored over one of its factors, which gives no defined result");
  }
  void run(const BlasCall& blas, Count batch = 1) const {
    blas.run(
        [*this](Work& work) {
          accumulate(
              work, c, work.load(alpha),
              [&] {
                check_apart(work);
                Matrix product = a.load(work) * b.load(work);
                return is_of_vector ? transposed(product) : std::move(product);
              },
              work.load(beta));
        },
        batch);
  }

  Term a, b;
  Operand c;
  Factor alpha, beta;
  bool is_of_vector = false;
};

struct GemmShape {
  int a_operation, b_operation;
  Count m, n, k, a_step, b_step, c_step;
};

Product gemm(const BlasCall& blas, const GemmShape& shape, const void* alpha, const void* a,
             const void* b, const void* beta, void* c) {
  return {term(blas, a, shape.a_operation, shape.m, shape.k, shape.a_step),
          term(blas, b, shape.b_operation, shape.k, shape.n, shape.b_step),
          blas.matrix(c, shape.m, shape.n, shape.c_step), blas.factor(alpha), blas.factor(beta)};
}

// Programs written for CUDA 10 give a data type as the compute type.
DataType type_of_factors(int compute_type, int c_type) {
  constexpr int first_compute_type = 64, doubles = 70, integers = 72, emulated_doubles = 79;
  if (compute_type < first_compute_type) return data_type(compute_type);
  require(compute_type <= emulated_doubles, cudaErrorNotSupported);
  const int pair = compute_type & ~1;
  return {pair == first_compute_type                            ? ptx::Type::f16
          : pair == doubles || compute_type == emulated_doubles ? ptx::Type::f64
          : pair == integers                                    ? ptx::Type::s32
                                                                : ptx::Type::f32,
          data_type(c_type).is_complex};
}

BlasCall with_choices(BlasCall blas, int compute_type, int algorithm, int c_type) {
  blas.type = type_of_factors(compute_type, c_type);
  blas.choices =
      ", compute type " + std::to_string(compute_type) + ", algorithm " + std::to_string(algorithm);
  return blas;
}

Product with_types(Product product, DataType of_factors, int a_type, int b_type, int c_type) {
  const DataType in = data_type(a_type), out = data_type(c_type);
  const bool widens = of_factors == out && width(in.part) < 32 &&
                      (is_float(out.part) ? out.part == ptx::Type::f32 : in.part == ptx::Type::s8);
  require(a_type == b_type && in.is_complex == out.is_complex &&
              (widens ||
               (in == out && is_float(in.part) &&
                (of_factors == in || (is_half(in.part) && of_factors.part == ptx::Type::f32)))),
          cudaErrorNotSupported);
  product.a.operand.type = product.b.operand.type = in;
  product.c.type = out;
  return product;
}

Product gemv(const BlasCall& blas, int operation, Count m, Count n, const void* alpha,
             const void* a, Count step, const void* x, Count x_step, const void* beta, void* y,
             Count y_step) {
  if (operation != as_it_is) std::swap(m, n);
  return {term(blas, a, operation, m, n, step),
          {level_two_vector(blas, x, n, x_step), transposes},
          level_two_vector(blas, y, n == 0 ? std::min<Count>(m, 0) : m, y_step),
          blas.factor(alpha),
          blas.factor(beta),
          true};
}

// c = alpha a b' + beta c, where `is_pair` adds the transpose of that product.
void update_triangle(const BlasCall& blas, const Term& a, const Term& b, bool is_pair,
                     const Factor& alpha, const Factor& beta, const Operand& c) {
  blas.run([=, conjugates = blas.is_variant](Work& work) {
    const Scalar factor = work.load(alpha), kept = work.load(beta);
    const auto size = static_cast<std::size_t>(c.rows);
    Matrix sum = factor == Scalar{}
                     ? Matrix(size, size, false)
                     : factor * (a.load(work) * transposed(b.load(work), conjugates));
    if (is_pair) sum = transposed(sum, conjugates) + sum;
    if (kept != Scalar{}) sum = std::move(sum) + kept * work.load(c);
    for (std::size_t index = 0; conjugates && index < size; ++index)
      sum.set(index, index, {sum.at(index, index).real});
    work.store(c, sum);
  });
}

bool is_on_right(int side) {
  require(side == 0 || side == 1);
  return side == 1;
}

// c = a (alpha b), or the same with a's inverse, or with a on the right.
template <auto apply>
void use_triangle(const BlasCall& blas, const Term& a, const Operand& b, const Operand& c,
                  bool on_right, const Factor& alpha, Count batch = 1) {
  blas.run(
      [=](Work& work) {
        const Scalar factor = work.load(alpha);
        accumulate(work, c, factor == Scalar{} ? factor : Scalar{1},
                   [&] {
                     const Matrix given = factor * work.load(b), triangle = a.load(work);
                     return on_right ? transposed(apply(transposed(triangle), !a.is_upper(),
                                                        transposed(given)))
                                     : apply(triangle, a.is_upper(), given);
                   },
                   {});
      },
      batch);
}

template <auto apply>
void use_triangle_on_vector(const BlasCall& blas, const Term& triangle, const Operand& vector) {
  blas.run([=](Work& work) {
    work.store(vector,
               apply(triangle.load(work), triangle.is_upper(), transposed(work.load(vector))));
  });
}

}  // namespace

void cublasXgemm(Call& call, Handle handle, int a_operation, int b_operation, Count m, Count n,
                 Count k, const void* alpha, const void* a, Count a_step, const void* b,
                 Count b_step, const void* beta, void* c, Count c_step) {
  const BlasCall blas(call, handle);
  gemm(blas, {a_operation, b_operation, m, n, k, a_step, b_step, c_step}, alpha, a, b, beta, c)
      .run(blas);
}

void cublasXgemmBatched(Call& call, Handle handle, int a_operation, int b_operation, Count m,
                        Count n, Count k, const void* alpha, const void* a, Count a_step,
                        const void* b, Count b_step, const void* beta, void* c, Count c_step,
                        Count batch) {
  const BlasCall blas(call, handle);
  gemm(blas, {a_operation, b_operation, m, n, k, a_step, b_step, c_step}, alpha, a, b, beta, c)
      .listed()
      .run(blas, batch);
}

void cublasXgemmStridedBatched(Call& call, Handle handle, int a_operation, int b_operation, Count m,
                               Count n, Count k, const void* alpha, const void* a, Count a_step,
                               long long a_stride, const void* b, Count b_step, long long b_stride,
                               const void* beta, void* c, Count c_step, long long c_stride,
                               Count batch) {
  const BlasCall blas(call, handle);
  gemm(blas, {a_operation, b_operation, m, n, k, a_step, b_step, c_step}, alpha, a, b, beta, c)
      .strided(a_stride, b_stride, c_stride)
      .run(blas, batch);
}

void cublasGemmStridedBatchedEx(Call& call, Handle handle, int a_operation, int b_operation,
                                Count m, Count n, Count k, const void* alpha, const void* a,
                                int a_type, Count a_step, long long a_stride, const void* b,
                                int b_type, Count b_step, long long b_stride, const void* beta,
                                void* c, int c_type, Count c_step, long long c_stride, Count batch,
                                int compute_type, int algorithm) {
  const BlasCall blas = with_choices({call, handle}, compute_type, algorithm, c_type);
  with_types(
      gemm(blas, {a_operation, b_operation, m, n, k, a_step, b_step, c_step}, alpha, a, b, beta, c),
      blas.type, a_type, b_type, c_type)
      .strided(a_stride, b_stride, c_stride)
      .run(blas, batch);
}

void cublasGemmBatchedEx(Call& call, Handle handle, int a_operation, int b_operation, Count m,
                         Count n, Count k, const void* alpha, const void* a, int a_type,
                         Count a_step, const void* b, int b_type, Count b_step, const void* beta,
                         void* c, int c_type, Count c_step, Count batch, int compute_type,
                         int algorithm) {
  const BlasCall blas = with_choices({call, handle}, compute_type, algorithm, c_type);
  with_types(
      gemm(blas, {a_operation, b_operation, m, n, k, a_step, b_step, c_step}, alpha, a, b, beta, c),
      blas.type, a_type, b_type, c_type)
      .listed()
      .run(blas, batch);
}

void cublasGemmEx(Call& call, Handle handle, int a_operation, int b_operation, Count m, Count n,
                  Count k, const void* alpha, const void* a, int a_type, Count a_step,
                  const void* b, int b_type, Count b_step, const void* beta, void* c, int c_type,
                  Count c_step, int compute_type, int algorithm) {
  cublasGemmStridedBatchedEx(call, handle, a_operation, b_operation, m, n, k, alpha, a, a_type,
                             a_step, 0, b, b_type, b_step, 0, beta, c, c_type, c_step, 0, 1,
                             compute_type, algorithm);
}

void cublasXgemmEx(Call& call, Handle handle, int a_operation, int b_operation, Count m, Count n,
                   Count k, const void* alpha, const void* a, int a_type, Count a_step,
                   const void* b, int b_type, Count b_step, const void* beta, void* c, int c_type,
                   Count c_step) {
  constexpr int floats = 68, any_algorithm = -1;
  cublasGemmEx(call, handle, a_operation, b_operation, m, n, k, alpha, a, a_type, a_step, b, b_type,
               b_step, beta, c, c_type, c_step, floats, any_algorithm);
}

void cublasXgemvStridedBatched(Call& call, Handle handle, int operation, Count m, Count n,
                               const void* alpha, const void* a, Count step, long long a_stride,
                               const void* x, Count x_step, long long x_stride, const void* beta,
                               void* y, Count y_step, long long y_stride, Count batch) {
  const BlasCall blas(call, handle);
  gemv(blas, operation, m, n, alpha, a, step, x, x_step, beta, y, y_step)
      .strided(a_stride, x_stride, y_stride)
      .run(blas, batch);
}

void cublasXgemvBatched(Call& call, Handle handle, int operation, Count m, Count n,
                        const void* alpha, const void* a, Count step, const void* x, Count x_step,
                        const void* beta, void* y, Count y_step, Count batch) {
  const BlasCall blas(call, handle);
  gemv(blas, operation, m, n, alpha, a, step, x, x_step, beta, y, y_step).listed().run(blas, batch);
}

void cublasXgemv(Call& call, Handle handle, int operation, Count m, Count n, const void* alpha,
                 const void* a, Count step, const void* x, Count x_step, const void* beta, void* y,
                 Count y_step) {
  cublasXgemvStridedBatched(call, handle, operation, m, n, alpha, a, step, 0, x, x_step, 0, beta, y,
                            y_step, 0, 1);
}

void cublasXsymv(Call& call, Handle handle, int fill_mode, Count n, const void* alpha,
                 const void* a, Count step, const void* x, Count x_step, const void* beta, void* y,
                 Count y_step) {
  const BlasCall blas(call, handle);
  Product product = gemv(blas, as_it_is, n, n, alpha, a, step, x, x_step, beta, y, y_step);
  product.a = mirrored(blas, a, n, step, fill_mode);
  product.run(blas);
}

void cublasXtrmv(Call& call, Handle handle, int fill_mode, int operation, int is_unit, Count n,
                 const void* a, Count step, void* x, Count x_step) {
  const BlasCall blas(call, handle);
  use_triangle_on_vector<blas::triangle_times>(
      blas, triangular(blas, a, n, step, fill_mode, operation, is_unit),
      level_two_vector(blas, x, n, x_step));
}

void cublasXtrsv(Call& call, Handle handle, int fill_mode, int operation, int is_unit, Count n,
                 const void* a, Count step, void* x, Count x_step) {
  const BlasCall blas(call, handle);
  use_triangle_on_vector<blas::solve>(blas,
                                      triangular(blas, a, n, step, fill_mode, operation, is_unit),
                                      level_two_vector(blas, x, n, x_step));
}

void cublasXger(Call& call, Handle handle, Count m, Count n, const void* alpha, const void* x,
                Count x_step, const void* y, Count y_step, void* a, Count step) {
  const BlasCall blas(call, handle);
  blas.run([column = level_two_vector(blas, x, m, x_step),
            row = level_two_vector(blas, y, n, y_step), sum = blas.matrix(a, m, n, step),
            factor = blas.factor(alpha), conjugates = blas.is_variant](Work& work) {
    accumulate(work, sum, work.load(factor),
               [&] {
                 return transposed(work.load(column)) *
                        transposed(transposed(work.load(row)), conjugates);
               },
               {1});
  });
}

void cublasXsyr(Call& call, Handle handle, int fill_mode, Count n, const void* alpha, const void* x,
                Count x_step, void* a, Count step) {
  const BlasCall blas(call, handle);
  const Term column{level_two_vector(blas, x, n, x_step), transposes};
  update_triangle(blas, column, column, false,
                  blas.factor(alpha, blas.is_variant ? blas.type.real() : blas.type), {Scalar{1}},
                  blas.triangle(a, n, step, fill_mode));
}

void cublasXsyr2(Call& call, Handle handle, int fill_mode, Count n, const void* alpha,
                 const void* x, Count x_step, const void* y, Count y_step, void* a, Count step) {
  const BlasCall blas(call, handle);
  update_triangle(blas, {level_two_vector(blas, x, n, x_step), transposes},
                  {level_two_vector(blas, y, n, y_step), transposes}, true, blas.factor(alpha),
                  {Scalar{1}}, blas.triangle(a, n, step, fill_mode));
}

void cublasXsyrk(Call& call, Handle handle, int fill_mode, int operation, Count n, Count k,
                 const void* alpha, const void* a, Count a_step, const void* beta, void* c,
                 Count c_step) {
  const BlasCall blas(call, handle);
  const DataType type = blas.is_variant ? blas.type.real() : blas.type;
  const Term both = term(blas, a, operation, n, k, a_step);
  update_triangle(blas, both, both, false, blas.factor(alpha, type), blas.factor(beta, type),
                  blas.triangle(c, n, c_step, fill_mode));
}

void cublasXsyr2k(Call& call, Handle handle, int fill_mode, int operation, Count n, Count k,
                  const void* alpha, const void* a, Count a_step, const void* b, Count b_step,
                  const void* beta, void* c, Count c_step) {
  const BlasCall blas(call, handle);
  // syrkx and herkx take only the first product.
  const bool is_pair = std::string_view(call.caller.name).find("2k") != std::string_view::npos;
  update_triangle(blas, term(blas, a, operation, n, k, a_step),
                  term(blas, b, operation, n, k, b_step), is_pair, blas.factor(alpha),
                  blas.factor(beta, blas.is_variant ? blas.type.real() : blas.type),
                  blas.triangle(c, n, c_step, fill_mode));
}

void cublasXsymm(Call& call, Handle handle, int side, int fill_mode, Count m, Count n,
                 const void* alpha, const void* a, Count a_step, const void* b, Count b_step,
                 const void* beta, void* c, Count c_step) {
  const BlasCall blas(call, handle);
  Product product{mirrored(blas, a, is_on_right(side) ? n : m, a_step, fill_mode),
                  {blas.matrix(b, m, n, b_step)},
                  blas.matrix(c, m, n, c_step),
                  blas.factor(alpha),
                  blas.factor(beta)};
  if (is_on_right(side)) std::swap(product.a, product.b);
  product.run(blas);
}

void cublasXtrmm(Call& call, Handle handle, int side, int fill_mode, int operation, int is_unit,
                 Count m, Count n, const void* alpha, const void* a, Count a_step, const void* b,
                 Count b_step, void* c, Count c_step) {
  const BlasCall blas(call, handle);
  use_triangle<blas::triangle_times>(
      blas, triangular(blas, a, is_on_right(side) ? n : m, a_step, fill_mode, operation, is_unit),
      blas.matrix(b, m, n, b_step), blas.matrix(c, m, n, c_step), is_on_right(side),
      blas.factor(alpha));
}

void cublasXtrsm(Call& call, Handle handle, int side, int fill_mode, int operation, int is_unit,
                 Count m, Count n, const void* alpha, const void* a, Count a_step, void* b,
                 Count b_step) {
  const BlasCall blas(call, handle);
  const Operand given = blas.matrix(b, m, n, b_step);
  use_triangle<blas::solve>(
      blas, triangular(blas, a, is_on_right(side) ? n : m, a_step, fill_mode, operation, is_unit),
      given, given, is_on_right(side), blas.factor(alpha));
}

void cublasXtrsmBatched(Call& call, Handle handle, int side, int fill_mode, int operation,
                        int is_unit, Count m, Count n, const void* alpha, const void* a,
                        Count a_step, void* b, Count b_step, Count batch) {
  const BlasCall blas(call, handle);
  Term triangles =
      triangular(blas, a, is_on_right(side) ? n : m, a_step, fill_mode, operation, is_unit);
  Operand given = blas.matrix(b, m, n, b_step);
  triangles.operand.is_listed = given.is_listed = true;
  use_triangle<blas::solve>(blas, triangles, given, given, is_on_right(side), blas.factor(alpha),
                            batch);
}

void cublasXgeam(Call& call, Handle handle, int a_operation, int b_operation, Count m, Count n,
                 const void* alpha, const void* a, Count a_step, const void* beta, const void* b,
                 Count b_step, void* c, Count c_step) {
  const BlasCall blas(call, handle);
  require((a != c || (a_operation == as_it_is && a_step == c_step)) &&
          (b != c || (b_operation == as_it_is && b_step == c_step)));
  blas.run(
      [terms = std::array{std::pair(blas.factor(alpha), term(blas, a, a_operation, m, n, a_step)),
                          std::pair(blas.factor(beta), term(blas, b, b_operation, m, n, b_step))},
       result = blas.matrix(c, m, n, c_step)](Work& work) {
        Matrix sum(static_cast<std::size_t>(result.rows), static_cast<std::size_t>(result.columns),
                   false);
        for (const auto& [factor, matrix] : terms) {
          if (const Scalar value = work.load(factor); value != Scalar{})
            sum = std::move(sum) + value * matrix.load(work);
        }
        work.store(result, sum);
      });
}

void cublasXdgmm(Call& call, Handle handle, int side, Count m, Count n, const void* a, Count a_step,
                 const void* x, Count x_step, void* c, Count c_step) {
  const BlasCall blas(call, handle);
  const bool on_right = is_on_right(side);
  blas.run([given = blas.matrix(a, m, n, a_step),
            diagonal = blas.vector(x, on_right ? n : m, x_step),
            result = blas.matrix(c, m, n, c_step), on_right](Work& work) {
    Matrix matrix = work.load(given);
    const Matrix factors = work.load(diagonal);
    matrix.fill([&](std::size_t row, std::size_t column) {
      return factors.at(0, on_right ? column : row) * matrix.at(row, column);
    });
    work.store(result, matrix);
  });
}

}  // namespace samebrot::device::api
