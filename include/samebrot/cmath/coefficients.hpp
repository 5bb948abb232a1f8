// The constants and polynomials of samebrot/cmath.hpp. Written by
// tests/kit/cmath/fit.py: change that, not this.
#pragma once

#include "samebrot/cmath/real.hpp"

namespace samebrot::detail {

// clang-format off
namespace constant {
template <class Real> SAMEBROT_MATH_FUNCTION Pair<Real> ln2() {
  return for_type<Real>(Pair<float>{0x1.62e430p-1F, -0x1.05c610p-29F},
                        Pair<double>{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56});
}
template <class Real> SAMEBROT_MATH_FUNCTION Pair<Real> short_ln2() {
  return for_type<Real>(Pair<float>{0x1.62e400p-1F, 0x1.7f7d1cp-20F},
                        Pair<double>{0x1.62e42fefa3800p-1, 0x1.ef35793c76730p-45});
}
template <class Real> SAMEBROT_MATH_FUNCTION Pair<Real> ln10() {
  return for_type<Real>(Pair<float>{0x1.26bb1cp+1F, -0x1.12aabap-25F},
                        Pair<double>{0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53});
}
template <class Real> SAMEBROT_MATH_FUNCTION Pair<Real> log2_e() {
  return for_type<Real>(Pair<float>{0x1.715476p+0F, 0x1.4ae0c0p-26F},
                        Pair<double>{0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56});
}
template <class Real> SAMEBROT_MATH_FUNCTION Pair<Real> log2_10() {
  return for_type<Real>(Pair<float>{0x1.a934f0p+1F, 0x1.2f346ep-24F},
                        Pair<double>{0x1.a934f0979a371p+1, 0x1.7f2495fb7fa6dp-53});
}
template <class Real> SAMEBROT_MATH_FUNCTION Pair<Real> log10_e() {
  return for_type<Real>(Pair<float>{0x1.bcb7b2p-2F, -0x1.5b235ep-27F},
                        Pair<double>{0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57});
}
template <class Real> SAMEBROT_MATH_FUNCTION Pair<Real> short_log10_2() {
  return for_type<Real>(Pair<float>{0x1.344200p-2F, -0x1.95ec10p-19F},
                        Pair<double>{0x1.34413509f7800p-2, 0x1.fef311f12b358p-46});
}
template <class Real> SAMEBROT_MATH_FUNCTION Pair<Real> twelfth() {
  return for_type<Real>(Pair<float>{0x1.555556p-4F, -0x1.555556p-29F},
                        Pair<double>{0x1.5555555555555p-4, 0x1.5555555555555p-58});
}
template <class Real> SAMEBROT_MATH_FUNCTION Pair<Real> root_half() {
  return for_type<Real>(Pair<float>{0x1.6a09e6p-1F, 0x1.9fcef4p-27F},
                        Pair<double>{0x1.6a09e667f3bcdp-1, -0x1.bdd3413b26456p-55});
}
template <class Real> SAMEBROT_MATH_FUNCTION Pair<Real> pi() {
  return for_type<Real>(Pair<float>{0x1.921fb6p+1F, -0x1.777a5cp-24F},
                        Pair<double>{0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53});
}
template <class Real> SAMEBROT_MATH_FUNCTION Pair<Real> short_pi() {
  return for_type<Real>(Pair<float>{0x1.922000p+1F, -0x1.2aeef4p-17F},
                        Pair<double>{0x1.921fb54443000p+1, -0x1.73dcb3b399d74p-42});
}
template <class Real> SAMEBROT_MATH_FUNCTION Pair<Real> inverse_pi() {
  return for_type<Real>(Pair<float>{0x1.45f306p-2F, 0x1.b93910p-27F},
                        Pair<double>{0x1.45f306dc9c883p-2, -0x1.6b01ec5417056p-56});
}
template <class Real> SAMEBROT_MATH_FUNCTION Pair<Real> inverse_root_pi() {
  return for_type<Real>(Pair<float>{0x1.20dd76p-1F, -0x1.f7ac92p-26F},
                        Pair<double>{0x1.20dd750429b6dp-1, 0x1.1ae3a914fed80p-57});
}
template <class Real> SAMEBROT_MATH_FUNCTION Pair<Real> lgamma_slope() {
  return for_type<Real>(Pair<float>{0x1.b0ee60p-2F, 0x1.c824f4p-28F},
                        Pair<double>{0x1.b0ee6072093cep-2, 0x1.6cb90701fbfabp-58});
}
template <class Real> SAMEBROT_MATH_FUNCTION Pair<Real> lgamma_curve() {
  return for_type<Real>(Pair<float>{0x1.4a34ccp-2F, 0x1.2983eap-28F},
                        Pair<double>{0x1.4a34cc4a60fa6p-2, 0x1.1873d8912200cp-56});
}
template <class Real> SAMEBROT_MATH_FUNCTION Pair<Real> log_root_two_pi() {
  return for_type<Real>(Pair<float>{0x1.d67f1cp-1F, 0x1.0c97d6p-26F},
                        Pair<double>{0x1.d67f1c864beb5p-1, -0x1.65b5a1b7ff5dfp-55});
}
inline constexpr float float_pi_rest = -0x1.ee59dap-49F;
}  // namespace constant

// e^r = 1 + r + r^2 p(r), up to 0.3467, with error 2^-28.0.
SAMEBROT_MATH_FUNCTION float exp_series(float v) {
  return horner(v,
      0x1.fffff8p-2F, 0x1.55548ep-3F, 0x1.555b98p-5F,
      0x1.123bd4p-7F, 0x1.68512cp-10F);
}

// 2^r = 1 + r p(r), up to 0.5001, with error 2^-28.0.
SAMEBROT_MATH_FUNCTION float exp2_series(float v) {
  return horner(v,
      0x1.62e430p-1F, 0x1.ebfbd8p-3F, 0x1.c6af76p-5F,
      0x1.3b30a6p-7F, 0x1.5f0b8ep-10F, 0x1.3f9bccp-13F);
}

// 10^r = 1 + r p(r), up to 0.1506, with error 2^-30.0.
SAMEBROT_MATH_FUNCTION float exp10_series(float v) {
  return horner(v,
      0x1.26bb1cp+1F, 0x1.53524cp+1F, 0x1.047010p+1F,
      0x1.2bd770p+0F, 0x1.1481fep-1F, 0x1.a8f180p-3F,
      0x1.af43c0p-5F);
}

// e^r - 1 = r + r^2/2 + r^3 p(r), up to 0.3467, with error 2^-31.0.
SAMEBROT_MATH_FUNCTION float expm1_tail(float v) {
  return horner(v,
      0x1.555554p-3F, 0x1.5554f0p-5F, 0x1.111308p-7F,
      0x1.6d436ep-10F, 0x1.9e0780p-13F);
}

// e^r - 1 = r + r^2/2 + r^3 p(r), up to 0.3467, with error 2^-61.5.
SAMEBROT_MATH_FUNCTION double expm1_tail(double v) {
  return horner(v,
      0x1.5555555555559p-3, 0x1.555555555554cp-5, 0x1.111111110f657p-7,
      0x1.6c16c16c1b325p-10, 0x1.a01a01b00201dp-13, 0x1.a01a018b443ecp-16,
      0x1.71ddf8146a408p-19, 0x1.27e51983b3620p-22, 0x1.af5f21ccc69eep-26,
      0x1.1f103236c44abp-29);
}

// ln(1 + f) = f - f^2/2 + f^3 p(f), up to 0.4144, with error 2^-27.1.
SAMEBROT_MATH_FUNCTION float log_series(float v) {
  return horner(v,
      0x1.555564p-2F, -0x1.00023ep-2F, 0x1.999862p-3F,
      -0x1.546706p-3F, 0x1.2363acp-3F, -0x1.0e6ce8p-3F,
      0x1.026222p-3F, -0x1.2d2ca2p-4F);
}

// 2 atanh(u/2) = u + u^3/12 + u^5 p(u^2), up to 0.3433, with error 2^-36.8.
SAMEBROT_MATH_FUNCTION float long_log_tail(float v) {
  return horner(v,
      0x1.999a00p-7F, 0x1.245284p-9F, 0x1.dfa014p-12F);
}

// 1 / sqrt(1 - m) = 1 + m p(m), up to 0.0850, with error 2^-28.1.
SAMEBROT_MATH_FUNCTION float rsqrt_series(float v) {
  return horner(v,
      0x1.000000p-1F, 0x1.7ffea4p-2F, 0x1.3ffec2p-2F,
      0x1.1a59c8p-2F, 0x1.fc5750p-3F);
}

// sin(r) = r + r^3 p(r^2), up to 0.7917, with error 2^-32.3.
SAMEBROT_MATH_FUNCTION float sin_tail(float v) {
  return horner(v,
      -0x1.555556p-3F, 0x1.111166p-7F, -0x1.a04a1cp-13F,
      0x1.7838ccp-19F);
}

// cos(r) = 1 - r^2/2 + r^4 p(r^2), up to 0.7917, with error 2^-32.8.
SAMEBROT_MATH_FUNCTION float cos_tail(float v) {
  return horner(v,
      0x1.55554ap-5F, -0x1.6c0c1cp-10F, 0x1.99e214p-16F);
}

// tan(r) = r + r^3 p(r^2), up to 0.7917, with error 2^-29.2.
SAMEBROT_MATH_FUNCTION float tan_tail(float v) {
  return horner(v,
      0x1.555560p-2F, 0x1.110d94p-3F, 0x1.badd56p-5F,
      0x1.5c8ac0p-6F, 0x1.643364p-7F, 0x1.14878ap-15F,
      0x1.20fef0p-8F);
}

// atan(t) = t + t^3 p(t^2), up to 0.5001, with error 2^-27.4.
SAMEBROT_MATH_FUNCTION float atan_tail(float v) {
  return horner(v,
      -0x1.555516p-2F, 0x1.997c20p-3F, -0x1.225652p-3F,
      0x1.a0703ep-4F, -0x1.a55276p-5F);
}

// asin(t) = t + t^3 p(t^2), up to 0.5001, with error 2^-27.4.
SAMEBROT_MATH_FUNCTION float asin_tail(float v) {
  return horner(v,
      0x1.5555bap-3F, 0x1.330608p-4F, 0x1.741e46p-5F,
      0x1.8f9ff6p-6F, 0x1.56a52cp-5F);
}

// asin(t) = t + t^3 p(t^2), up to 0.5001, with error 2^-59.6.
SAMEBROT_MATH_FUNCTION double asin_tail(double v) {
  return horner(v,
      0x1.555555555556fp-3, 0x1.333333332f0efp-4, 0x1.6db6db7161e11p-5,
      0x1.f1c71ad3c82fcp-6, 0x1.6e8bd844b65fep-6, 0x1.1c4a62445f3b9p-6,
      0x1.ca1547e8dd8e7p-7, 0x1.75d6adf058543p-7, 0x1.5f846e97115ecp-7,
      0x1.ff25afde29685p-9, 0x1.5c2b5c7e49b59p-6, -0x1.4dbe5f235b0aap-6,
      0x1.082794a35c7dfp-5);
}

// sinh(r) = r + r^3 p(r^2), up to 0.3467, with error 2^-34.2.
SAMEBROT_MATH_FUNCTION float sinh_tail(float v) {
  return horner(v,
      0x1.555556p-3F, 0x1.110fdep-7F, 0x1.a29860p-13F);
}

// sinh(r) = r + r^3 p(r^2), up to 0.3467, with error 2^-64.9.
SAMEBROT_MATH_FUNCTION double sinh_tail(double v) {
  return horner(v,
      0x1.5555555555555p-3, 0x1.111111111131dp-7, 0x1.a01a019f03286p-13,
      0x1.71de3e87f46dcp-19, 0x1.ae554a14c9359p-26, 0x1.75c1cea601d23p-33);
}

// cosh(r) = 1 + r^2 p(r^2), up to 0.3467, with error 2^-33.3.
SAMEBROT_MATH_FUNCTION float cosh_tail(float v) {
  return horner(v,
      0x1.000000p-1F, 0x1.5554e6p-5F, 0x1.6d4f06p-10F);
}

// cosh(r) = 1 + r^2 p(r^2), up to 0.3467, with error 2^-57.9.
SAMEBROT_MATH_FUNCTION double cosh_tail(double v) {
  return horner(v,
      0x1.000000000000ap-1, 0x1.5555555550710p-5, 0x1.6c16c1845f675p-10,
      0x1.a01999a224498p-16, 0x1.28adbfb7c194bp-22);
}

// tanh(x) = x + x^3 p(x^2), up to 1.0000, with error 2^-27.6.
SAMEBROT_MATH_FUNCTION float tanh_tail(float v) {
  return horner(v,
      -0x1.55553ep-2F, 0x1.110c22p-3F, -0x1.b9678ep-5F,
      0x1.6025a6p-6F, -0x1.04ac46p-7F, 0x1.2e7088p-9F,
      -0x1.79906cp-12F);
}

// (1 - d) / (1 + d) = 1 + d p(d), up to 0.1353, with error 2^-27.5.
SAMEBROT_MATH_FUNCTION float tanh_outer(float v) {
  return horner(v,
      -0x1.ffffe4p+0F, 0x1.fff4c6p+0F, -0x1.fe8294p+0F,
      0x1.e9628ep+0F, -0x1.5cd04ap+0F);
}

// erf(x) = x + x p(x^2), up to 1.0000, with error 2^-29.4.
SAMEBROT_MATH_FUNCTION float erf_series(float v) {
  return horner(v,
      0x1.06eba8p-3F, -0x1.812740p-2F, 0x1.ce2d4ep-4F,
      -0x1.b7fe50p-6F, 0x1.542b6ap-8F, -0x1.a4f424p-11F,
      0x1.4bee6cp-14F);
}

// erf(x) = x + x p(x^2), up to 1.0000, with error 2^-56.0.
SAMEBROT_MATH_FUNCTION double erf_series(double v) {
  return horner(v,
      0x1.06eba8214db68p-3, -0x1.812746b0379b4p-2, 0x1.ce2f21a040a30p-4,
      -0x1.b82ce311f35b5p-6, 0x1.565bccf8886fep-8, -0x1.c02db02c1a32ap-11,
      0x1.f9a2b967f65adp-14, -0x1.f4ca3e70e3c37p-17, 0x1.b97f5e421370fp-20,
      -0x1.5c04e11e34610p-23, 0x1.d70e317f924dbp-27, -0x1.ab8e8968fd2c6p-31);
}

// erf(a) = 1 - e^(-a - a p(a)), from 1, up to 4.0000, with error 2^-28.4.
SAMEBROT_MATH_FUNCTION float erf_exponent(float v) {
  return horner(v,
      0x1.07282cp-3F, 0x1.45851ap-1F, 0x1.aed5ccp-4F,
      -0x1.764508p-6F, 0x1.a3a164p-9F, -0x1.bd9a62p-13F);
}

// (1 + 2a) erfcx(a) = 1 + (1 + q) p(q), up to 1.0000, with error 2^-26.7.
SAMEBROT_MATH_FUNCTION float erfcx_series(float v) {
  return horner(v,
      0x1.03148cp-2F, -0x1.8df4ccp-2F, 0x1.5d409cp-2F,
      -0x1.b0fe60p-3F, 0x1.7970a6p-4F, -0x1.867504p-6F,
      0x1.1442ccp-14F, 0x1.3ed050p-9F, -0x1.2322a2p-11F,
      -0x1.6493e0p-13F, 0x1.423c50p-14F);
}

// (1 + 2a) erfcx(a) = 1 + (1 + q) p(q), up to 1.0000, with error 2^-56.5.
SAMEBROT_MATH_FUNCTION double erfcx_series(double v) {
  return horner(v,
      0x1.03148b5f9261dp-2, -0x1.8df4cdbd61a97p-2, 0x1.5d40a2324c5dcp-2,
      -0x1.b0fdddbee448fp-3, 0x1.79703b437ed79p-4, -0x1.86984b2e3d455p-6,
      0x1.238722a84adaap-14, 0x1.426c1531a8305p-9, -0x1.2b789a8138dbfp-11,
      -0x1.b58adbd5a50f9p-13, 0x1.b2034e24966a9p-14, 0x1.6ac4caa00906fp-16,
      -0x1.17bbdf710369bp-16, -0x1.cc053e5cf9d9dp-19, 0x1.69e995db9364fp-19,
      0x1.a0ed5f4a98ae9p-21, -0x1.c3a90fe1288fbp-22, -0x1.a6ead0f5881d8p-23,
      0x1.e383bd8fe4f4ap-25, 0x1.8f60840c1df49p-25, -0x1.6e2a3d254f376p-28,
      -0x1.2681be77985ecp-27, 0x1.5ed8d133efc4ap-32, 0x1.e2a0da458f3ccp-31,
      -0x1.252174aa23003p-35);
}

// erfinv(a) = a p(w - 3), up to 3.0000, with error 2^-24.8.
SAMEBROT_MATH_FUNCTION float erfinv_centre(float v) {
  return horner(v,
      0x1.9fa072p+0F, 0x1.eedbe8p-3F, -0x1.780c38p-8F,
      -0x1.b65de6p-11F, 0x1.98fb98p-13F, -0x1.ac101ep-17F,
      -0x1.d4b5e2p-20F, 0x1.ef34b0p-22F, -0x1.76da3ep-26F,
      -0x1.dcb84cp-28F, 0x1.a8912ap-31F, 0x1.0ababep-34F);
}

// erfinv(a) = a p(w - 3), up to 3.0000, with error 2^-54.0.
SAMEBROT_MATH_FUNCTION double erfinv_centre(double v) {
  return horner(v,
      0x1.9fa072ed72dbbp+0, 0x1.eedbebdce73e7p-3, -0x1.780def1d3ee27p-8,
      -0x1.b6666b152bb9bp-11, 0x1.9912c04a24491p-13, -0x1.aab13d1be966ep-17,
      -0x1.d539c9f1fd6e9p-20, 0x1.e32b0d3f2f16cp-22, -0x1.96f8277ca3f2cp-26,
      -0x1.77b39f47ef286p-28, 0x1.3155bc74c87dcp-30, -0x1.146c7eed2b2a5p-35,
      -0x1.30e05c91574c0p-36, 0x1.7bda8d19fb97cp-39, 0x1.dc44ca61f4c23p-48,
      -0x1.dcd916fa4bed9p-45, 0x1.c3b30b4292b55p-48, 0x1.3d8e160504cabp-52,
      -0x1.64a35e92dff18p-53, 0x1.d70390113c8f1p-57, 0x1.b469437413d3ep-60,
      -0x1.c8ae811534699p-62, 0x1.e9b4c2c0903fbp-67, 0x1.40a6767f7e4a5p-68,
      -0x1.faa3511220f36p-72);
}

// erfinv(a) = a sqrt(w) (1 + p(ln w - 2.5)), up to 0.7500, with error 2^-26.7.
SAMEBROT_MATH_FUNCTION float erfinv_near(float v) {
  return horner(v,
      -0x1.824a04p-5F, 0x1.be211cp-6F, -0x1.fe8c0ap-9F,
      -0x1.0f1e34p-9F, 0x1.144da0p-9F, -0x1.065ff8p-9F,
      0x1.b0f1c6p-10F, -0x1.d27eb2p-12F, -0x1.1c3fa2p-11F,
      0x1.5d41d0p-12F, 0x1.5f36bcp-15F);
}

// erfinv(a) = a sqrt(w) (1 + p(ln w - 2.5)), up to 0.7500, with error 2^-54.9.
SAMEBROT_MATH_FUNCTION double erfinv_near(double v) {
  return horner(v,
      -0x1.824a02698e4e6p-5, 0x1.be2195383ff48p-6, -0x1.fe933a8bbba4ep-9,
      -0x1.0fa76a20fe526p-9, 0x1.14ce3f32be7d8p-9, -0x1.00e00665204f6p-9,
      0x1.a98a2a464be34p-10, -0x1.474d4b85e1132p-11, -0x1.cc959e90b5ff2p-12,
      0x1.673138d1cb538p-11, -0x1.472866f721597p-13, -0x1.363c99a4f4bacp-12,
      0x1.a915256926815p-13, 0x1.3e096d77a2e40p-14, -0x1.e2e479ad5c8b6p-14,
      -0x1.e76560889387fp-18, 0x1.943cf61d1c022p-15, -0x1.aaf6769ec2dcbp-19,
      -0x1.13a0ac78d7742p-16, 0x1.a962a1dedef32p-20, 0x1.25f68020818e0p-18,
      -0x1.0910b01a27390p-22, -0x1.6e717786e5893p-21, -0x1.202d4817fe8cep-27);
}

// erfinv(a) = a sqrt(w) (1 + p(ln w - 4.875)), up to 1.7500, with error 2^-30.7.
SAMEBROT_MATH_FUNCTION float erfinv_far(float v) {
  return horner(v,
      -0x1.22760cp-7F, 0x1.c88280p-8F, -0x1.4c625ep-9F,
      0x1.163a6ep-11F, -0x1.c91d56p-15F, -0x1.2ed714p-18F,
      0x1.b20034p-19F, -0x1.a489a0p-21F, 0x1.0259fap-23F,
      -0x1.47dd00p-27F);
}

// erfinv(a) = a sqrt(w) (1 + p(ln w - 4.875)), up to 1.7500, with error 2^-53.5.
SAMEBROT_MATH_FUNCTION double erfinv_far(double v) {
  return horner(v,
      -0x1.22760b9c6323ap-7, 0x1.c8827b64eac36p-8, -0x1.4c627ed22a145p-9,
      0x1.163b63a6e261bp-11, -0x1.c9089dcd24606p-15, -0x1.2fb5d3a73f842p-18,
      0x1.b0face577dad1p-19, -0x1.9f7b2f7faf8b2p-21, 0x1.063ba10fa2276p-23,
      -0x1.ab12045abb00ap-27, 0x1.7f63c54e039f4p-33, 0x1.322934f24d49bp-32,
      -0x1.5b5a77582883ep-34, 0x1.3c64e239cf953p-38, 0x1.4fa2525e2e530p-39,
      0x1.0cd7e45363cefp-37, -0x1.167d4e99148d8p-38, -0x1.38cf96cbc9c95p-38,
      0x1.80cbbf1798c66p-39, 0x1.d4011c9fa92f3p-40, -0x1.5b4e4d07190afp-40,
      -0x1.957cc257020c4p-42, 0x1.905bf996df687p-42, 0x1.f793735eb4d19p-46,
      -0x1.0c39199c2a1a0p-44, 0x1.379499e3df26fp-48, 0x1.3f9ca307277d3p-48,
      -0x1.d803759644a12p-51);
}

// lgamma(2 + r) = a r + b r^2 + r^3 p(r), up to 0.5000, with error 2^-31.2.
SAMEBROT_MATH_FUNCTION float lgamma_tail(float v) {
  return horner(v,
      -0x1.13dffep-4F, 0x1.51320ep-6F, -0x1.e40de6p-8F,
      0x1.7af3cep-9F, -0x1.36ffc6p-10F, 0x1.084cc4p-11F,
      -0x1.092da6p-12F, 0x1.ef9f72p-14F);
}

// lgamma(2 + r) = a r + b r^2 + r^3 p(r), up to 0.5000, with error 2^-61.8.
SAMEBROT_MATH_FUNCTION double lgamma_tail(double v) {
  return horner(v,
      -0x1.13e001a557609p-4, 0x1.51322ac7d84a6p-6, -0x1.e404fc218de42p-8,
      0x1.7add6eadaf7c5p-9, -0x1.38ac5c2d35758p-10, 0x1.0b36af8ad3d4cp-11,
      -0x1.d3fd4b7118405p-13, 0x1.a127adf19996ap-14, -0x1.78de994571a65p-15,
      0x1.580e60c0b0741p-16, -0x1.3cb3e0b4981acp-17, 0x1.2586999a4b834p-18,
      -0x1.1274fe63d1e42p-19, 0x1.01a187fedd759p-20, -0x1.ce35a79a2435fp-22,
      0x1.abc359bbe82a4p-23, -0x1.1fd74fa194beap-23, 0x1.202db6accefe5p-24);
}

// what Stirling's formula lacks at 1/t = t p(t^2), up to 0.4000, with error 2^-30.9.
SAMEBROT_MATH_FUNCTION float stirling_tail(float v) {
  return horner(v,
      0x1.555554p-4F, -0x1.6c0080p-9F, 0x1.965e7ep-11F,
      -0x1.a6566cp-12F);
}

// what Stirling's formula lacks at 1/t = t p(t^2), up to 0.4000, with error 2^-58.8.
SAMEBROT_MATH_FUNCTION double stirling_tail(double v) {
  return horner(v,
      0x1.555555555554ep-4, -0x1.6c16c16be213fp-9, 0x1.a01a00cd5d287p-11,
      -0x1.3813208b65332p-11, 0x1.b938ce03be28cp-11, -0x1.f49a55ec19d48p-10,
      0x1.9533f30b4fe74p-8, -0x1.962a06a09396ep-6, 0x1.a610196f87bbap-4,
      -0x1.7ec1d11899294p-2, 0x1.04fa44ef61f9ep+0, -0x1.c6b6b76d66e9fp+0,
      0x1.73815a984b671p+0);
}

// J0(x) = 1 + x^2 p(x^2), up to 3.0000, with error 2^-28.5.
SAMEBROT_MATH_FUNCTION float j0_tail(float v) {
  return horner(v,
      -0x1.fffffep-3F, 0x1.ffffc6p-7F, -0x1.c717bcp-12F,
      0x1.c6bedap-18F, -0x1.1f80a2p-24F, 0x1.b76412p-32F);
}

// J0(x) = 1 + x^2 p(x^2), up to 3.0000, with error 2^-58.5.
SAMEBROT_MATH_FUNCTION double j0_tail(double v) {
  return horner(v,
      -0x1.fffffffffffffp-3, 0x1.fffffffffffa1p-7, -0x1.c71c71c71afa0p-12,
      0x1.c71c71c6c213fp-18, -0x1.2345677d4ea65p-24, 0x1.02e859f40e4eep-31,
      -0x1.5229d1cea8deap-39, 0x1.521a9dbc846a2p-47, -0x1.09dc8834a0756p-55,
      0x1.351a60a60cf9bp-64);
}

// Y0(x) = 2/pi (ln(x) J0(x)) + x^0 p(x^2), up to 3.0000, with error 2^-28.1.
SAMEBROT_MATH_FUNCTION float y0_rest(float v) {
  return horner(v,
      -0x1.2e4d6ap-4F, 0x1.6bbcb2p-3F, -0x1.075af6p-6F,
      0x1.1a5e9ep-11F, -0x1.3e511cp-17F, 0x1.b6ca52p-24F,
      -0x1.65314ap-31F);
}

// Y0(x) = 2/pi (ln(x) J0(x)) + x^0 p(x^2), up to 3.0000, with error 2^-56.9.
SAMEBROT_MATH_FUNCTION double y0_rest(double v) {
  return horner(v,
      -0x1.2e4d699cbd01ep-4, 0x1.6bbcb41034282p-3, -0x1.075b1bbf412d3p-6,
      0x1.1a6206b7b78afp-11, -0x1.3e99794197fb1p-17, 0x1.bce4a5e4ea107p-24,
      -0x1.a6ee74e584a38p-31, 0x1.23935f6504f7dp-38, -0x1.30f82569a5f98p-46,
      0x1.f23659488c473p-55, -0x1.2a5669e033d6bp-63);
}

// Hankel's P0(3/t) = 1 + t^2 p(t), up to 1.0000, with error 2^-27.1.
SAMEBROT_MATH_FUNCTION float hankel_p0(float v) {
  return horner(v,
      -0x1.ffbdccp-8F, -0x1.d117d8p-15F, 0x1.b76c76p-10F,
      -0x1.8024acp-11F, 0x1.2728aep-15F, 0x1.51a5aap-15F);
}

// Hankel's P0(3/t) = 1 + t^2 p(t), up to 1.0000, with error 2^-59.1.
SAMEBROT_MATH_FUNCTION double hankel_p0(double v) {
  return horner(v,
      -0x1.ffffffffe8d16p-8, -0x1.950df1e3c621ap-37, 0x1.6af69002d67f1p-10,
      -0x1.67b22e4b1c553p-26, -0x1.9b82cd80172e9p-11, -0x1.9aa41d0611c84p-18,
      0x1.035ba97da8609p-10, -0x1.04e1440b84b74p-11, 0x1.271291b126668p-10,
      -0x1.c760b966b1759p-7, 0x1.c6f624d1a0843p-5, -0x1.13d55a579a8ccp-3,
      0x1.e11ba65bcd6b3p-3, -0x1.417e31b967b3dp-2, 0x1.5178c60cfa026p-2,
      -0x1.17d016abea54ep-2, 0x1.6bee05d47425ep-3, -0x1.6c477e35cc69ep-4,
      0x1.0f36074f71a97p-5, -0x1.1b0f7a08b7711p-7, 0x1.71a869547e00dp-10,
      -0x1.c69b24de23eb4p-14);
}

// Hankel's Q0(3/t) = t p(t), up to 1.0000, with error 2^-31.1.
SAMEBROT_MATH_FUNCTION float hankel_q0(float v) {
  return horner(v,
      -0x1.555570p-5F, 0x1.e10a94p-20F, 0x1.608f3cp-9F,
      0x1.30b41ep-13F, -0x1.7e4bdcp-10F, 0x1.2083f2p-10F,
      -0x1.a173f4p-12F, 0x1.f9f1c0p-15F);
}

// Hankel's Q0(3/t) = t p(t), up to 1.0000, with error 2^-60.5.
SAMEBROT_MATH_FUNCTION double hankel_q0(double v) {
  return horner(v,
      -0x1.5555555555518p-5, -0x1.d0a2e1c784a66p-44, 0x1.638e38f6e7398p-9,
      -0x1.a1ef349fac1bfp-32, -0x1.e9feb164bc82cp-11, -0x1.58cc4e9d37194p-23,
      0x1.9f1d022f2d8fbp-11, -0x1.ada63cc05478dp-17, -0x1.36ec445571330p-10,
      0x1.9f4900ab516d4p-17, 0x1.40c76d6b1cc50p-10, 0x1.ee227cad14e88p-7,
      -0x1.53d1ddf9c0ad8p-4, 0x1.d799e6bba4813p-3, -0x1.c1740fa9a60bfp-2,
      0x1.4190cd0b595a4p-1, -0x1.6521126cecf35p-1, 0x1.36ca41ae3f0d7p-1,
      -0x1.a5c79306a414ap-2, 0x1.b68ca8c5380b7p-3, -0x1.51f51be704626p-4,
      0x1.6c0b7c66a62b2p-6, -0x1.e98540108f60fp-9, 0x1.3553e41e56960p-12);
}

// I0(x) = 1 + x^2 p(x^2), up to 8.0000, with error 2^-26.5.
SAMEBROT_MATH_FUNCTION float i0_tail(float v) {
  return horner(v,
      0x1.000002p-2F, 0x1.ffffb4p-7F, 0x1.c71fd6p-12F,
      0x1.c6f9fep-18F, 0x1.23fd10p-24F, 0x1.fd1f54p-32F,
      0x1.70eb6cp-39F, 0x1.ac1e6cp-48F, 0x1.054aeep-54F);
}

// I0(x) = 1 + x^2 p(x^2), up to 8.0000, with error 2^-59.6.
SAMEBROT_MATH_FUNCTION double i0_tail(double v) {
  return horner(v,
      0x1.0000000000000p-2, 0x1.ffffffffffffdp-7, 0x1.c71c71c71c799p-12,
      0x1.c71c71c71b7ccp-18, 0x1.23456789bb983p-24, 0x1.02e85c075e776p-31,
      0x1.522a441631a3dp-39, 0x1.522a41c0d2c37p-47, 0x1.0b314e1e5e8a3p-55,
      0x1.55ff9c9e8ada6p-64, 0x1.69e322bea4601p-73, 0x1.40b9c74e41b1ep-82,
      0x1.f1f4af81008bfp-92, 0x1.124d854c525b4p-101, 0x1.1aa80fb3497cdp-110);
}

// I0(x) = e^x / sqrt(x) p(8/x), up to 1.0000, with error 2^-25.1.
SAMEBROT_MATH_FUNCTION float i0_far(float v) {
  return horner(v,
      0x1.988454p-2F, 0x1.987e7ap-8F, 0x1.ced848p-12F,
      0x1.78c94ep-15F, 0x1.229f9cp-15F, -0x1.56ccacp-16F,
      0x1.5cc5aep-17F);
}

// I0(x) = e^x / sqrt(x) p(8/x), up to 1.0000, with error 2^-53.8.
SAMEBROT_MATH_FUNCTION double i0_far(double v) {
  return horner(v,
      0x1.9884533d43651p-2, 0x1.9884533d40a95p-8, 0x1.cb94ddb87119dp-12,
      0x1.debaf165f1fa5p-15, 0x1.6e95fc8169d06p-17, 0x1.6ef4053c8e486p-19,
      0x1.493e66d92324ep-20, -0x1.23d1cf19e2416p-19, 0x1.094a2242d42a7p-17,
      0x1.5c5c1014dca64p-15, -0x1.71509da3dd849p-11, 0x1.441acbdb6ad67p-8,
      -0x1.7b3fac09afe88p-6, 0x1.4750438e51e31p-4, -0x1.b14655f7c46b5p-3,
      0x1.bfae43c824ca4p-2, -0x1.6b9d16e01db8bp-1, 0x1.d04aff1224fd0p-1,
      -0x1.cf1e50ce3de6fp-1, 0x1.64297a77f64e2p-1, -0x1.9cf6ef62ac6bep-2,
      0x1.5b97dba359efcp-3, -0x1.8d3651ca33870p-5, 0x1.0be290e553478p-7,
      -0x1.0e4ec5bacee4dp-11, -0x1.e0da27fc30d03p-16);
}

// J1(x) = x/2 + x^3 p(x^2), up to 3.0000, with error 2^-31.6.
SAMEBROT_MATH_FUNCTION float j1_tail(float v) {
  return horner(v,
      -0x1.000000p-4F, 0x1.555552p-9F, -0x1.c71b66p-15F,
      0x1.6bf96ap-21F, -0x1.816c8ep-28F, 0x1.046ba2p-35F);
}

// J1(x) = x/2 + x^3 p(x^2), up to 3.0000, with error 2^-61.8.
SAMEBROT_MATH_FUNCTION double j1_tail(double v) {
  return horner(v,
      -0x1.0000000000000p-4, 0x1.555555555554fp-9, -0x1.c71c71c71c268p-15,
      0x1.6c16c16c01011p-21, -0x1.845c8a064663fp-28, 0x1.27e4fa45d2bb8p-35,
      -0x1.5229ff1f003cfp-43, 0x1.2c8d8ef9206d1p-51, -0x1.a9cbaaafd2d0ap-60,
      0x1.c637f7bbb3a87p-69);
}

// Y1(x) = 2/pi (ln(x) J1(x) - 1/x) + x^1 p(x^2), up to 3.0000, with error 2^-29.3.
SAMEBROT_MATH_FUNCTION float y1_rest(float v) {
  return horner(v,
      -0x1.918662p-3F, 0x1.bd397cp-5F, -0x1.835bd4p-9F,
      0x1.2c7f54p-14F, -0x1.0a7678p-20F, 0x1.31373cp-27F,
      -0x1.b918cep-35F);
}

// Y1(x) = 2/pi (ln(x) J1(x) - 1/x) + x^1 p(x^2), up to 3.0000, with error 2^-59.5.
SAMEBROT_MATH_FUNCTION double y1_rest(double v) {
  return horner(v,
      -0x1.91866143cbc8ap-3, 0x1.bd3975c75b4a0p-5, -0x1.835b97894bd5ap-9,
      0x1.2c7dbffcdc545p-14, -0x1.0a780ac717dd9p-20, 0x1.32e5a4ca534d7p-27,
      -0x1.f0ce2f85aa621p-35, 0x1.2a4da105e960dp-42, -0x1.146639f8553cfp-50,
      0x1.955e993049003p-59, -0x1.b8d9c361ca176p-68);
}

// Hankel's P1(3/t) = 1 + t^2 p(t), up to 1.0000, with error 2^-26.9.
SAMEBROT_MATH_FUNCTION float hankel_p1(float v) {
  return horner(v,
      0x1.aa841ep-7F, 0x1.0dee6ep-14F, -0x1.158050p-9F,
      0x1.b8c8a2p-11F, -0x1.608576p-19F, -0x1.e0e67cp-15F);
}

// Hankel's P1(3/t) = 1 + t^2 p(t), up to 1.0000, with error 2^-59.0.
SAMEBROT_MATH_FUNCTION double hankel_p1(double v) {
  return horner(v,
      0x1.aaaaaaaa9db21p-7, 0x1.c363ce6499933p-37, -0x1.d2aab72c7144cp-10,
      0x1.8d7b6a5a3e5b2p-26, 0x1.e65975f06af81p-11, 0x1.c1f4a27ab5ac7p-18,
      -0x1.253c3e55abd39p-10, 0x1.1b7369e1f1134p-11, -0x1.33de0ddd3f824p-10,
      0x1.ea9f3929832b3p-7, -0x1.e8bf3da09771cp-5, 0x1.26991f58a2ca3p-3,
      -0x1.fea85b0ccc74fp-3, 0x1.53244db6d5a71p-2, -0x1.61d9c7ca17fd5p-2,
      0x1.23a783a87ead8p-2, -0x1.791c7ec09831fp-3, 0x1.774835f3724e1p-4,
      -0x1.15c967434b518p-5, 0x1.203f352854622p-7, -0x1.763fae01b1ea7p-10,
      0x1.c9923f98212dep-14);
}

// Hankel's Q1(3/t) = t p(t), up to 1.0000, with error 2^-30.8.
SAMEBROT_MATH_FUNCTION float hankel_q1(float v) {
  return horner(v,
      0x1.000008p-3F, -0x1.207660p-19F, -0x1.ee349ep-9F,
      -0x1.681e0ep-13F, 0x1.cbf91ap-10F, -0x1.4d45ccp-10F,
      0x1.d04b34p-12F, -0x1.0e7dd8p-14F);
}

// Hankel's Q1(3/t) = t p(t), up to 1.0000, with error 2^-60.5.
SAMEBROT_MATH_FUNCTION double hankel_q1(double v) {
  return horner(v,
      0x1.fffffffffffe1p-4, 0x1.d548190167682p-44, -0x1.f1c71c854380ap-9,
      0x1.a2f46c79009cep-32, 0x1.2b7120983501bp-10, 0x1.53585e2681de6p-23,
      -0x1.decd60b807c93p-11, 0x1.8e5594fe10b49p-17, 0x1.5fbf2553579f7p-10,
      -0x1.8165cff5c2aedp-14, -0x1.1046f8a912e37p-10, -0x1.1be89cf1dab33p-6,
      0x1.78b00b4343615p-4, -0x1.023cf08ae085fp-2, 0x1.e8c4c8695bbafp-2,
      -0x1.5bf8d25be9e38p-1, 0x1.8100ac2972038p-1, -0x1.4e0a5a258f5a6p-1,
      0x1.c43704dab9d4dp-2, -0x1.d5395186f451dp-3, 0x1.68f631a9ea162p-4,
      -0x1.843d1b9bb8b7fp-6, 0x1.04af666bb9ee5p-8, -0x1.49138e34b69fap-12);
}

// I1(x) = x/2 + x^3 p(x^2), up to 8.0000, with error 2^-28.4.
SAMEBROT_MATH_FUNCTION float i1_tail(float v) {
  return horner(v,
      0x1.000000p-4F, 0x1.55554cp-9F, 0x1.c71d8ep-15F,
      0x1.6c0a7ap-21F, 0x1.84e2cep-28F, 0x1.24b534p-35F,
      0x1.689492p-43F, 0x1.a5c968p-52F, 0x1.8d3354p-59F);
}

// I1(x) = x/2 + x^3 p(x^2), up to 8.0000, with error 2^-62.1.
SAMEBROT_MATH_FUNCTION double i1_tail(double v) {
  return horner(v,
      0x1.0000000000000p-4, 0x1.5555555555555p-9, 0x1.c71c71c71c73cp-15,
      0x1.6c16c16c16808p-21, 0x1.845c8a0ced884p-28, 0x1.27e4fb76e24dap-35,
      0x1.522a440723ac8p-43, 0x1.2c9757b4edc39p-51, 0x1.ab8206b1b1301p-60,
      0x1.f174a85c9b8b9p-69, 0x1.e27bcfc3cd1e5p-78, 0x1.8af57369a7e0ap-87,
      0x1.1b94ae0dbb8afp-96, 0x1.2998d9781fb15p-106, 0x1.14daa95ceac38p-115);
}

// I1(x) = e^x / sqrt(x) p(8/x), up to 1.0000, with error 2^-25.1.
SAMEBROT_MATH_FUNCTION float i1_far(float v) {
  return horner(v,
      0x1.988454p-2F, -0x1.32646cp-6F, -0x1.7e008ap-11F,
      -0x1.62f960p-14F, -0x1.51f27cp-17F, -0x1.e49f50p-20F,
      -0x1.1a0d18p-18F);
}

// I1(x) = e^x / sqrt(x) p(8/x), up to 1.0000, with error 2^-53.8.
SAMEBROT_MATH_FUNCTION double i1_far(double v) {
  return horner(v,
      0x1.9884533d43651p-2, -0x1.32633e6df362ep-6, -0x1.7efc0dfa75132p-11,
      -0x1.4f1cabb92adaep-14, -0x1.d71a2bffbd155p-17, -0x1.d45595e7ee1d1p-19,
      0x1.cd200ad539924p-21, -0x1.90fcc1d4817abp-16, 0x1.ccb63d6220720p-13,
      -0x1.9ea08bf6a7cfdp-10, 0x1.246733a0c5c88p-7, -0x1.47fe78abe35b9p-5,
      0x1.278c04af30aa6p-3, -0x1.aed4a0a1ed612p-2, 0x1.fe26fab8da2d3p-1,
      -0x1.eb85ae04adc40p+0, 0x1.810a832238270p+1, -0x1.e8d62a3b9aa69p+1,
      0x1.f3b6d363a64eep+1, -0x1.972a39d3c963dp+1, 0x1.04635c3db4860p+1,
      -0x1.fec43336a8a38p-1, 0x1.72754972d2f15p-2, -0x1.7626a326c66d9p-4,
      0x1.d5904350218d1p-7, -0x1.13987307e567ep-10);
}
// clang-format on

}  // namespace samebrot::detail
