// What the routines of cuBLAS share.
#pragma once

#include <functional>

#include "api/call.hpp"
#include "api/driver_abi.hpp"
#include "blas/operand.hpp"

namespace samebrot::device::api {

using blas::DataType, blas::Factor, blas::Matrix, blas::Operand, blas::Scalar, blas::Work;

/// From cudaDataType.
DataType data_type(int number);

class BlasCall {
 public:
  BlasCall(Call& call, Handle handle);

  /// These check their arguments. `step` is the leading dimension, or the increment.
  [[nodiscard]] Operand matrix(const void* start, Count rows, Count columns, Count step) const;
  [[nodiscard]] Operand triangle(const void* start, Count size, Count step, int fill_mode) const;
  [[nodiscard]] Operand vector(const void* start, Count count, Count step) const;
  [[nodiscard]] Factor factor(const void* place, DataType its_type) const;
  [[nodiscard]] Factor factor(const void* place) const { return factor(place, type); }

  /// Gives the handle's stream the work, for each member of a batch.
  void run(std::function<void(Work&)> work, Count batch = 1) const;
  /// The same for one that gives a number, which the host waits for if it is to have it.
  void run_for(void* result, DataType its_type, std::function<Scalar(Work&)> work) const;

  /// Of its elements, as the routine's name says.
  DataType type;
  /// Whether it is a routine's form for conjugates, or for the least element.
  const bool is_variant;
  /// Those of its arguments that choose a GPU's precision, as in ", algorithm 5".
  std::string choices;

 private:
  TaskId submit_work(std::function<void(Work&)> work, Count batch) const;

  Call& call_;
  const BlasHandle& handle_;
};

/// Sets c to alpha * product() + beta * c. A term whose factor is zero is not read.
void accumulate(Work& work, const Operand& c, Scalar alpha, const std::function<Matrix()>& product,
                Scalar beta);

}  // namespace samebrot::device::api
