// The constants and polynomials of samebrot/math.hpp. Written by
// tests/kit/math/coefficients.py: change that, not this.
#pragma once

#include "samebrot/math/double_double.hpp"

namespace samebrot::detail {

// clang-format off
inline constexpr double ln2_hi = 0x1.62e42fefa39efp-1;
inline constexpr double ln2_lo = 0x1.abc9e3b39803fp-56;
inline constexpr double short_ln2_hi = 0x1.62e42fefa3800p-1;
inline constexpr double short_ln2_lo = 0x1.ef35793c76730p-45;
inline constexpr double log2_e_hi = 0x1.71547652b82fep+0;
inline constexpr double log2_e_lo = 0x1.777d0ffda0d24p-56;
inline constexpr double twelfth_hi = 0x1.5555555555555p-4;
inline constexpr double twelfth_lo = 0x1.5555555555555p-58;
inline constexpr double half_pi_hi = 0x1.921fb54442d18p+0;
inline constexpr double half_pi_lo = 0x1.1a62633145c07p-54;
inline constexpr double half_pi_rest = -0x1.f1976b7ed8fbcp-110;
inline constexpr double two_over_pi = 0x1.45f306dc9c883p-1;

// 2/pi in base 2^64, from its integer part on.
struct TwoOverPi {
  Uint64 words[20] = {
      0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0,
      0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
      0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
      0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
      0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7,
      0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea,
      0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};
};
SAMEBROT_MATH_FUNCTION Uint64 two_over_pi_word(int index) {
  if (SAMEBROT_MATH_AT_COMPILE_TIME) return TwoOverPi().words[index];
  return stored_table<TwoOverPi>().words[index];
}

// e^r = 1 + r + r^2 p(r), up to 0.3466, with relative error 2^-57.8.
SAMEBROT_MATH_FUNCTION double exp_tail(double v) {
  return horner(v,
      0x1.000000000000bp-1, 0x1.555555555550fp-3, 0x1.55555555502a5p-5,
      0x1.1111111122b4dp-7, 0x1.6c16c1852a4d3p-10, 0x1.a01a0144951d3p-13,
      0x1.a01997cc14d22p-16, 0x1.71deec72940f7p-19, 0x1.28af3c914bc67p-22,
      0x1.add74cf57f726p-26);
}

// 2^x = p(x), up to 0.5000, with relative error 2^-46.1.
SAMEBROT_MATH_FUNCTION double exp2_estimate(double v) {
  return horner(v,
      0x1.0000000000039p+0, 0x1.62e42fefa3730p-1, 0x1.ebfbdff815895p-3,
      0x1.c6b08d70d91c0p-5, 0x1.3b2ab729f3882p-7, 0x1.5d87fd8324836p-10,
      0x1.43088ff7eb7ddp-13, 0x1.ffce471aec48fp-17, 0x1.63edc47a2572fp-20,
      0x1.b3d518ade0483p-24);
}

// 2 atanh(u/2) = u + u^3 p(u^2), up to 0.3432, with relative error 2^-59.4.
SAMEBROT_MATH_FUNCTION double log_tail(double v) {
  return horner(v,
      0x1.555555555558ap-4, 0x1.99999999824b9p-7, 0x1.2492493ffb9edp-9,
      0x1.c71c5382cb668p-12, 0x1.7465f648388ecp-14, 0x1.39a8a81959f10p-16,
      0x1.2ec2e3f267179p-18);
}

// 2 atanh(u/2) = u + u^3/12 + u^5 p(u^2), up to 0.3432, with relative error 2^-66.2.
SAMEBROT_MATH_FUNCTION double long_log_tail(double v) {
  return horner(v,
      0x1.9999999999b21p-7, 0x1.24924924598aap-9, 0x1.c71c722b1a5b3p-12,
      0x1.745ceaa4f9a29p-14, 0x1.3b1eca7cca22ep-16, 0x1.0f82da9eebe42p-18,
      0x1.0e28565347efdp-20);
}

// 2 atanh(s) / ln(2) = s p(s^2), up to 0.1716, with relative error 2^-44.9.
SAMEBROT_MATH_FUNCTION double log2_estimate(double v) {
  return horner(v,
      0x1.71547652b82b4p+1, 0x1.ec709dc4dc884p-1, 0x1.2776c2e70778cp-1,
      0x1.a619f6f8536f1p-2, 0x1.479d379bb329dp-2, 0x1.214b271b7f77bp-2);
}

// sin(r) = r + r^3 p(r^2), up to 0.7854, with relative error 2^-57.8.
// cos(r) = 1 - r^2/2 + r^4 p(r^2), up to 0.7854, with relative error 2^-63.9.
struct alignas(16) SinOrCosTail {
  double rows[2][6] = {{
      -0x1.555555555554ap-3, 0x1.111111110f9dcp-7, -0x1.a01a019c36283p-13,
      0x1.71de3592f302fp-19, -0x1.ae5e7907d045fp-26, 0x1.5d97e69d131a7p-33}, {
      0x1.555555555554bp-5, -0x1.6c16c16c15028p-10, 0x1.a01a019c91f8bp-16,
      -0x1.27e4f7f3fe3dfp-22, 0x1.1ee9dd99ff313p-29, -0x1.8fa77c681c1b5p-37}};
};
SAMEBROT_MATH_FUNCTION double sin_or_cos_tail_row(const double* c, double v) {
  return horner(v, c[0], c[1], c[2], c[3], c[4], c[5]);
}
SAMEBROT_MATH_FUNCTION double sin_or_cos_tail(int choice, double v) {
  if (SAMEBROT_MATH_AT_COMPILE_TIME) return sin_or_cos_tail_row(SinOrCosTail().rows[choice], v);
  return sin_or_cos_tail_row(&stored_table<SinOrCosTail>().rows[choice][0], v);
}

// sin(r) = r p(r^2), up to 1.5708, with relative error 2^-43.7.
SAMEBROT_MATH_FUNCTION double sin_estimate(double v) {
  return horner(v,
      0x1.fffffffffff16p-1, -0x1.5555555545ce4p-3, 0x1.1111110a3a088p-7,
      -0x1.a019fd584f7ecp-13, 0x1.71dcf92112f3ap-19, -0x1.ae0439464cc78p-26,
      0x1.52e16c5055fe8p-33);
}

// atan(t) = t + t^3 p(t^2), up to 0.5000, with relative error 2^-57.7.
SAMEBROT_MATH_FUNCTION double atan_tail(double v) {
  return horner(v,
      -0x1.5555555555520p-2, 0x1.99999999920c2p-3, -0x1.24924921a3790p-3,
      0x1.c71c70a4ddb65p-4, -0x1.745cf67bf6b21p-4, 0x1.3b1155149615dp-4,
      -0x1.10f3f3dfef34cp-4, 0x1.dff39f14c7b41p-5, -0x1.a3c180fb32663p-5,
      0x1.575fa0acfee22p-5, -0x1.c2b9d8a6c2173p-6, 0x1.4d1c947e0a79ep-7);
}

// atan(t) = t p(t^2), up to 0.5000, with relative error 2^-31.9.
SAMEBROT_MATH_FUNCTION double atan_estimate(double v) {
  return horner(v,
      0x1.ffffffff23495p-1, -0x1.5555508301b23p-2, 0x1.9996d31d2800dp-3,
      -0x1.2449a78d918fdp-3, 0x1.c0175a5a8010ep-4, -0x1.46e1505017d98p-4,
      0x1.3ce3a871d168bp-5);
}
// clang-format on

}  // namespace samebrot::detail
