// fma and sqrt, correctly rounded on every compiler, CPU and GPU.
#pragma once

#include "samebrot/math/bits.hpp"
#include "samebrot/math/primitives.hpp"
#include "samebrot/math/software_fma.hpp"
#include "samebrot/math/software_sqrt.hpp"

namespace samebrot {

// For inner loops: the values of fma and sqrt, but a NaN result may be any NaN. Each is one
// instruction, except that raw_fma built for baseline x86-64 first asks whether the CPU has it.
SAMEBROT_MATH_FUNCTION double raw_fma(double a, double b, double c) {
  return !SAMEBROT_MATH_AT_COMPILE_TIME && detail::has_hardware_fma()
             ? detail::hardware_fma(a, b, c)
             : detail::software_fma(a, b, c);
}
SAMEBROT_MATH_FUNCTION float raw_fma(float a, float b, float c) {
  return !SAMEBROT_MATH_AT_COMPILE_TIME && detail::has_hardware_fma()
             ? detail::hardware_fma(a, b, c)
             : detail::software_fma(a, b, c);
}
SAMEBROT_MATH_FUNCTION double raw_sqrt(double x) {
  return SAMEBROT_MATH_AT_COMPILE_TIME ? detail::software_sqrt(x) : detail::hardware_sqrt(x);
}
SAMEBROT_MATH_FUNCTION float raw_sqrt(float x) {
  return SAMEBROT_MATH_AT_COMPILE_TIME ? detail::software_sqrt(x) : detail::hardware_sqrt(x);
}

SAMEBROT_MATH_FUNCTION double fma(double a, double b, double c) {
  return detail::canonical(raw_fma(a, b, c));
}
SAMEBROT_MATH_FUNCTION float fma(float a, float b, float c) {
  return detail::canonical(raw_fma(a, b, c));
}
SAMEBROT_MATH_FUNCTION double sqrt(double x) { return detail::canonical(raw_sqrt(x)); }
SAMEBROT_MATH_FUNCTION float sqrt(float x) { return detail::canonical(raw_sqrt(x)); }

}  // namespace samebrot
