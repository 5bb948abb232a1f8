// Every float function in one kernel, whose PTX must not mention a double.
#include "cases.hpp"

__global__ void call_any(samebrot::cmath_test::Function function, float* x) {
  x[0] = samebrot::cmath_test::call(function, x[0], x[1], x[2]);
}
