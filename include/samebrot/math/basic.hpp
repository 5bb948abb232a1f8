// fma and sqrt, correctly rounded on every compiler, CPU and GPU.
#pragma once

#include "samebrot/math/bits.hpp"
#include "samebrot/math/primitives.hpp"
#include "samebrot/math/software_fma.hpp"

namespace samebrot {

// For inner loops: the values of fma and sqrt, but a NaN result may be any NaN. Each is one
// instruction, except that raw_fma built for baseline x86-64 first asks whether the CPU has it.
SAMEBROT_MATH_INLINE double raw_fma(double a, double b, double c) {
  return detail::has_hardware_fma() ? detail::hardware_fma(a, b, c) : detail::software_fma(a, b, c);
}
SAMEBROT_MATH_INLINE float raw_fma(float a, float b, float c) {
  return detail::has_hardware_fma() ? detail::hardware_fma(a, b, c) : detail::software_fma(a, b, c);
}
SAMEBROT_MATH_INLINE double raw_sqrt(double x) { return detail::hardware_sqrt(x); }
SAMEBROT_MATH_INLINE float raw_sqrt(float x) { return detail::hardware_sqrt(x); }

SAMEBROT_MATH_INLINE double fma(double a, double b, double c) {
  return detail::canonical(raw_fma(a, b, c));
}
SAMEBROT_MATH_INLINE float fma(float a, float b, float c) {
  return detail::canonical(raw_fma(a, b, c));
}
SAMEBROT_MATH_INLINE double sqrt(double x) { return detail::canonical(raw_sqrt(x)); }
SAMEBROT_MATH_INLINE float sqrt(float x) { return detail::canonical(raw_sqrt(x)); }

}  // namespace samebrot
