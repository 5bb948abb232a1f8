// What an NVIDIA H100 gives. `approx_fit digests` prints the rows.
#pragma once

#include <cstdint>
#include <string_view>

namespace samebrot::approx::test {

struct Digests {
  std::string_view opcode;
  std::uint64_t sample;
  std::uint64_t full;
};

inline constexpr Digests committed_digests[] = {
    {"ex2.approx.f32", 0x8d1b7046146d2f81, 0x0f22de7ef13f0bef},
    {"ex2.approx.ftz.f32", 0x89eb907242b987c0, 0x4e95d1670244c0fd},
    {"lg2.approx.f32", 0xbd2d805a63835c60, 0x532c09e1ba8c0d14},
    {"lg2.approx.ftz.f32", 0x8f7389daa8d6a2b7, 0x6e8b54c3cb4fa00d},
    {"sin.approx.f32", 0xdaad0ec39045645c, 0xcd5a29b28890574a},
    {"sin.approx.ftz.f32", 0xdaad0ec39045645c, 0xcd5a29b28890574a},
    {"cos.approx.f32", 0x44faf0053758d3dc, 0xf78cb7714034f07a},
    {"cos.approx.ftz.f32", 0x44faf0053758d3dc, 0xf78cb7714034f07a},
    {"rcp.approx.f32", 0xc98ce3fb30534637, 0x9318bc8ccd9d57fc},
    {"rcp.approx.ftz.f32", 0x944aab75a4dd3244, 0x6620fa14a044279e},
    {"rsqrt.approx.f32", 0x45b2d31fd2f40628, 0x0f34a1ba297f56cb},
    {"rsqrt.approx.ftz.f32", 0x16b6e14a645e0e3a, 0x9cb0d7aa9a7647b8},
    {"sqrt.approx.f32", 0xb04646d68f982e73, 0x029bcf1bdfd9275e},
    {"sqrt.approx.ftz.f32", 0x71077a6fcac87bed, 0x8a8a99adac8d2e03},
    {"tanh.approx.f32", 0x9be7470d059cf0e8, 0x1fc658a9162aa5ed},
    {"div.approx.f32", 0x748005dcf10390ad, 0x2430a59c42267b5b},
    {"div.approx.ftz.f32", 0xf361394acde766aa, 0xe53db8b4745c760a},
    {"div.full.f32", 0x1352d1bdf0667126, 0xc9902cac06c80f25},
    {"div.full.ftz.f32", 0xc3ca14433ee6d7ae, 0x8ead20cb987fd52c},
    {"rcp.approx.ftz.f64", 0x5bde98580b71311c, 0xfdc23e20002bc040},
    {"rsqrt.approx.f64", 0x2b8f485016f49272, 0x97db4a652e00d350},
    {"rsqrt.approx.ftz.f64", 0x5e1de430ab0d4580, 0xdcfa8c5f269b575e},
    {"ex2.approx.f16", 0xaddeb4f16a688a21, 0xaddeb4f16a688a21},
    {"ex2.approx.f16x2", 0xbcd37ef3d75c7020, 0x4ee5fbbefd5ff16c},
    {"ex2.approx.ftz.bf16", 0xd8591762e7555851, 0xd8591762e7555851},
    {"ex2.approx.ftz.bf16x2", 0x4a7963d2724ab3e1, 0xbf7d30734fc5d43f},
    {"tanh.approx.f16", 0xec5b60779ec8932c, 0xec5b60779ec8932c},
    {"tanh.approx.f16x2", 0xe861681cb582a5dc, 0xe8ad831b702a6fa2},
    {"tanh.approx.bf16", 0xe8afbd2edddf9ba7, 0xe8afbd2edddf9ba7},
    {"tanh.approx.bf16x2", 0xd56bca87050df506, 0x789072fb1dd7d55c},
};

}  // namespace samebrot::approx::test
