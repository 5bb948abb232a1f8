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

// erfinv(a) = a p(w - 2), up to 2.0000, with error 2^-24.6.
SAMEBROT_MATH_FUNCTION float erfinv_centre(float v) {
  return horner(v,
      0x1.60912ep+0F, 0x1.ff866ap-3F, -0x1.01fddcp-9F,
      -0x1.bb9bdap-10F, 0x1.c52a82p-13F, 0x1.012e3ap-17F,
      -0x1.49fc0ep-18F, 0x1.318980p-22F, 0x1.33f3d0p-24F,
      -0x1.0689aep-27F);
}

// erfinv(a) = a p(w - 2), up to 2.0000, with error 2^-54.1.
SAMEBROT_MATH_FUNCTION double erfinv_centre(double v) {
  return horner(v,
      0x1.60912d150286bp+0, 0x1.ff8666bb1460ep-3, -0x1.01f7f04aa38b2p-9,
      -0x1.bb9627a1f0f88p-10, 0x1.c4dab7c5cc0cap-13, 0x1.fcca0b2c00756p-18,
      -0x1.471ec4c6f55dep-18, 0x1.545099148fe97p-22, 0x1.289e9c4a21c45p-24,
      -0x1.bb1addd3ca774p-27, -0x1.19d0b2039865fp-32, 0x1.432bfde300b31p-32,
      -0x1.75bf5feb903abp-36, -0x1.30e1cef2c2282p-38, 0x1.ddf0e0893a720p-41,
      0x1.3cb064a877c77p-46, -0x1.704b86bede19fp-46, 0x1.6140e43b3b62ap-50,
      0x1.b8c4ab16cb712p-52, -0x1.3c2e4bb96b7b0p-55, -0x1.baf42757a728cp-58);
}

// erfinv(a) = a sqrt(w) p(ln w - 2.25), up to 0.8750, with error 2^-25.6.
SAMEBROT_MATH_FUNCTION float erfinv_near(float v) {
  return horner(v,
      0x1.e444d6p-1F, 0x1.d4b790p-6F, -0x1.2b156cp-10F,
      -0x1.86c978p-8F, 0x1.9919fcp-8F, -0x1.270e70p-8F,
      0x1.f45464p-11F, 0x1.ad5e8ep-10F, -0x1.18558ap-10F,
      -0x1.5b887cp-12F, 0x1.4225c2p-12F, 0x1.af1e7cp-16F);
}

// erfinv(a) = a sqrt(w) p(ln w - 2.25), up to 0.8750, with error 2^-53.7.
SAMEBROT_MATH_FUNCTION double erfinv_near(double v) {
  return horner(v,
      0x1.e444d5623b299p-1, 0x1.d4b7a335a6ba5p-6, -0x1.2ab1357588148p-10,
      -0x1.86d486492486ap-8, 0x1.979c382ff7f20p-8, -0x1.2696a977583a7p-8,
      0x1.1ccd3717d0272p-10, 0x1.a44358e3db97cp-10, -0x1.77897507fa2a7p-10,
      -0x1.fc946d0518cf9p-13, 0x1.aa601cb8356f9p-11, -0x1.adc1866f1e91fp-14,
      -0x1.756bc35093257p-12, 0x1.c449157c8299ep-14, 0x1.16124e57dbf74p-13,
      -0x1.db09f9b563759p-15, -0x1.66b2b70f3fcb9p-15, 0x1.688009c7de795p-16,
      0x1.871774fbbd7e4p-17, -0x1.91a188657c1b9p-18, -0x1.4ec275ac3f6bdp-19,
      0x1.1f59009835b0cp-20, 0x1.80b730d458511p-22, -0x1.1b81e6f9ebbbep-24,
      -0x1.9949d1b0c35b9p-26, -0x1.5b6a18578c7f1p-27);
}

// erfinv(a) = a sqrt(w) p(ln w - 4.875), up to 1.7500, with error 2^-27.4.
SAMEBROT_MATH_FUNCTION float erfinv_far(float v) {
  return horner(v,
      0x1.fb7628p-1F, 0x1.c88280p-8F, -0x1.4c632ep-9F,
      0x1.163a6cp-11F, -0x1.c8e058p-15F, -0x1.2ed53ep-18F,
      0x1.b057e4p-19F, -0x1.a49180p-21F, 0x1.06325ap-23F,
      -0x1.478a40p-27F);
}

// erfinv(a) = a sqrt(w) p(ln w - 4.875), up to 1.7500, with error 2^-51.3.
SAMEBROT_MATH_FUNCTION double erfinv_far(double v) {
  return horner(v,
      0x1.fb7627d18e73ap-1, 0x1.c8827b64ea8ddp-8, -0x1.4c627ed23c236p-9,
      0x1.163b63a72400ap-11, -0x1.c9089d7c6fbbap-15, -0x1.2fb5d5255b720p-18,
      0x1.b0faaa786c30fp-19, -0x1.9f7aeeaf3e40cp-21, 0x1.0643f2830876dp-23,
      -0x1.ab439d81465a3p-27, 0x1.35ca86e4fd8e7p-33, 0x1.3e01a99610c65p-32,
      -0x1.145ed0f9e6dcbp-35, -0x1.41432c264b9f9p-37, -0x1.797ff496d00adp-35,
      0x1.5601a5a365d9ap-36, 0x1.c2011bf65f5d6p-36, -0x1.9652ef0d90ca0p-37,
      -0x1.70f847f81fec4p-37, 0x1.46006ecaec5c9p-38, 0x1.848afe8a4977dp-39,
      -0x1.5386b5df460b0p-40, -0x1.dc303833a3c75p-42, 0x1.9fa15b4f7a53ep-43,
      0x1.035fa6c1c0ab4p-45, -0x1.c824bb7f8b6ebp-47);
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

// what Stirling's formula lacks at 1/t = t p(t^2), up to 0.1250, with error 2^-29.3.
SAMEBROT_MATH_FUNCTION float stirling_tail(float v) {
  return horner(v,
      0x1.555546p-4F, -0x1.6a1b92p-9F);
}

// what Stirling's formula lacks at 1/t = t p(t^2), up to 0.1250, with error 2^-58.5.
SAMEBROT_MATH_FUNCTION double stirling_tail(double v) {
  return horner(v,
      0x1.5555555555548p-4, -0x1.6c16c16b45fecp-9, 0x1.a019fab111b82p-11,
      -0x1.380d4931df23cp-11, 0x1.b69c6e1f6c0efp-11, -0x1.aced9602744c5p-10);
}
// clang-format on

}  // namespace samebrot::detail
