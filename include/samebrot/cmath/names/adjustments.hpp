// The macros that go with our functions, once <math.h> has been read.
#pragma once

// What our ilogb returns.
#undef FP_ILOGB0
#undef FP_ILOGBNAN
#define FP_ILOGB0 (-2147483647 - 1)
#define FP_ILOGBNAN (-2147483647 - 1)

#if !defined(__CUDACC__)
// Code that is shared with CUDA often defines fminf and fmaxf for itself, as the helper_math.h of
// NVIDIA's samples does. Calls go to templates, which give way to such a definition.
template <class = void>
SAMEBROT_CMATH_ENTRY(float samebrot_fminf(float _x, float _y)) {
  return samebrot::libm::fminf(_x, _y);
}
template <class = void>
SAMEBROT_CMATH_ENTRY(float samebrot_fmaxf(float _x, float _y)) {
  return samebrot::libm::fmaxf(_x, _y);
}
namespace std {  // NOLINT(bugprone-std-namespace-modification)
using ::samebrot_fmaxf;
using ::samebrot_fminf;
}  // namespace std
#define fminf(...) samebrot_fminf(__VA_ARGS__)  // NOLINT(readability-identifier-naming)
#define fmaxf(...) samebrot_fmaxf(__VA_ARGS__)  // NOLINT(readability-identifier-naming)
#endif
