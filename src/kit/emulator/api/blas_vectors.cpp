// cuBLAS's routines of level 1. A vector is a matrix of one row.
#include <cmath>
#include <cstring>

#include "api/blas_call.hpp"

namespace samebrot::device::api {
namespace {

Operand typed(Operand operand, int type) {
  operand.type = data_type(type);
  return operand;
}

/// Routines of one vector do nothing unless it runs forwards.
Operand forward_vector(const BlasCall& blas, const void* x, Count count, Count step) {
  return blas.vector(x, step > 0 ? count : 0, step);
}

void run_axpy(const BlasCall& blas, const Factor& alpha, const Operand& x, const Operand& y) {
  blas.run([=](Work& work) {
    accumulate(work, y, work.load(alpha), [&] { return work.load(x); }, {1});
  });
}

void run_scal(const BlasCall& blas, const Factor& alpha, const Operand& x) {
  blas.run(
      [=](Work& work) { accumulate(work, x, work.load(alpha), [&] { return work.load(x); }, {}); });
}

void run_dot(const BlasCall& blas, const Operand& x, const Operand& y, void* result,
             DataType type) {
  blas.run_for(result, type, [=, conjugates = blas.is_variant](Work& work) {
    return (work.load(y) * transposed(work.load(x), conjugates)).at(0, 0);
  });
}

void run_nrm2(const BlasCall& blas, const Operand& x, void* result, DataType type) {
  blas.run_for(result, type, [=](Work& work) { return Scalar{norm(work.load(x))}; });
}

/// In Csscal, Zdrot and their kin it is real.
DataType type_of_factor(const Call& call, const BlasCall& blas) {
  return std::strlen(call.caller.letters) == 2 ? blas.type.real() : blas.type;
}

}  // namespace

void cublasXaxpy(Call& call, Handle handle, Count n, const void* alpha, const void* x, Count x_step,
                 void* y, Count y_step) {
  const BlasCall blas(call, handle);
  run_axpy(blas, blas.factor(alpha), blas.vector(x, n, x_step), blas.vector(y, n, y_step));
}

void cublasAxpyEx(Call& call, Handle handle, Count n, const void* alpha, int alpha_type,
                  const void* x, int x_type, Count x_step, void* y, int y_type, Count y_step) {
  const BlasCall blas(call, handle);
  run_axpy(blas, blas.factor(alpha, data_type(alpha_type)),
           typed(blas.vector(x, n, x_step), x_type), typed(blas.vector(y, n, y_step), y_type));
}

void cublasXscal(Call& call, Handle handle, Count n, const void* alpha, void* x, Count step) {
  const BlasCall blas(call, handle);
  run_scal(blas, blas.factor(alpha, type_of_factor(call, blas)), forward_vector(blas, x, n, step));
}

void cublasScalEx(Call& call, Handle handle, Count n, const void* alpha, int alpha_type, void* x,
                  int x_type, Count step) {
  const BlasCall blas(call, handle);
  run_scal(blas, blas.factor(alpha, data_type(alpha_type)),
           typed(forward_vector(blas, x, n, step), x_type));
}

void cublasXdot(Call& call, Handle handle, Count n, const void* x, Count x_step, const void* y,
                Count y_step, void* result) {
  const BlasCall blas(call, handle);
  run_dot(blas, blas.vector(x, n, x_step), blas.vector(y, n, y_step), result, blas.type);
}

void cublasDotEx(Call& call, Handle handle, Count n, const void* x, int x_type, Count x_step,
                 const void* y, int y_type, Count y_step, void* result, int type) {
  const BlasCall blas(call, handle);
  run_dot(blas, typed(blas.vector(x, n, x_step), x_type), typed(blas.vector(y, n, y_step), y_type),
          result, data_type(type));
}

void cublasXnrm2(Call& call, Handle handle, Count n, const void* x, Count step, void* result) {
  const BlasCall blas(call, handle);
  run_nrm2(blas, forward_vector(blas, x, n, step), result, blas.type.real());
}

void cublasNrm2Ex(Call& call, Handle handle, Count n, const void* x, int x_type, Count step,
                  void* result, int type) {
  const BlasCall blas(call, handle);
  run_nrm2(blas, typed(forward_vector(blas, x, n, step), x_type), result, data_type(type));
}

void cublasXasum(Call& call, Handle handle, Count n, const void* x, Count step, void* result) {
  const BlasCall blas(call, handle);
  blas.run_for(result, blas.type.real(), [vector = forward_vector(blas, x, n, step)](Work& work) {
    const Matrix values = work.load(vector);
    double sum = 0;
    for (std::size_t index = 0; index < values.columns; ++index)
      sum += blas::size_of(values.at(0, index));
    return Scalar{sum};
  });
}

void cublasXamax(Call& call, Handle handle, Count n, const void* x, Count step, void* result) {
  const BlasCall blas(call, handle);
  const DataType type{std::string_view(call.caller.name).ends_with("_64") ? ptx::Type::s64
                                                                          : ptx::Type::s32};
  blas.run_for(
      result, type,
      [vector = forward_vector(blas, x, n, step), sign = blas.is_variant ? -1 : 1](Work& work) {
        const Matrix values = work.load(vector);
        std::size_t best = 0;
        for (std::size_t index = 1; index < values.columns; ++index) {
          if (sign * blas::size_of(values.at(0, index)) > sign * blas::size_of(values.at(0, best)))
            best = index;
        }
        return Scalar{static_cast<double>(std::min(best + 1, values.columns))};
      });
}

void cublasXcopy(Call& call, Handle handle, Count n, const void* x, Count x_step, void* y,
                 Count y_step) {
  const BlasCall blas(call, handle);
  blas.run([from = blas.vector(x, n, x_step), to = blas.vector(y, n, y_step)](Work& work) {
    work.write(to, work.read(from));
  });
}

void cublasXswap(Call& call, Handle handle, Count n, void* x, Count x_step, void* y, Count y_step) {
  const BlasCall blas(call, handle);
  blas.run([first = blas.vector(x, n, x_step), second = blas.vector(y, n, y_step)](Work& work) {
    std::vector<std::byte> kept = work.read(first);
    work.write(first, work.read(second));
    work.write(second, std::move(kept));
  });
}

void cublasXrot(Call& call, Handle handle, Count n, void* x, Count x_step, void* y, Count y_step,
                const void* cosine, const void* sine) {
  const BlasCall blas(call, handle);
  blas.run([first = blas.vector(x, n, x_step), second = blas.vector(y, n, y_step),
            c = blas.factor(cosine, blas.type.real()),
            s = blas.factor(sine, type_of_factor(call, blas))](Work& work) {
    const Matrix a = work.load(first), b = work.load(second);
    work.store(first, work.load(c) * a + work.load(s) * b);
    work.store(second, work.load(c) * b + -conjugate(work.load(s)) * a);
  });
}

}  // namespace samebrot::device::api
