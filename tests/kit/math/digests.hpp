// The committed digests of each function's results, which every build must reproduce. accuracy_test
// holds the same results against MPFR. They are part of recipe 1: only a change to the samples may
// change one.
#pragma once

#include <doctest/doctest.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <sstream>

#include "samples.hpp"

namespace samebrot::math_test {

inline constexpr std::size_t digested_samples = 1 << 16;

// In the order of Function: double, float.
inline constexpr std::array<std::array<std::uint64_t, 2>, 10> committed_digests = {{
    {0x76ef08868d49a802, 0x5047e7b001775dbf},  // fma
    {0x429eb61c99ef8e42, 0xdc91fe254fa79653},  // sqrt
    {0x9321d11862492f4a, 0xbbb701478588c5ca},  // exp
    {0xf401df0dd22dd1ad, 0x8e2dc5f8f6984a3c},  // exp2
    {0xce5f43c91e4342cc, 0xb2e047f9d65a67fc},  // log
    {0x6b692d8d7b342417, 0xee74d3f2fe19091d},  // log2
    {0xcacd054e56da0aae, 0xeff476e5fa5fcf8c},  // pow
    {0x6737184cadcc500b, 0x5145070b09a17925},  // sin
    {0x6ddc8d97677ac7ee, 0xc26142d0903f2381},  // cos
    {0x6ddcb98c531caf51, 0x21caeb34df11be07},  // atan2
}};

/// Checks the results of evaluator(overload, samples) for every overload.
template <class Evaluator>
void check_digests(const Evaluator& evaluator) {
  for (const Overload overload : all_overloads()) {
    const auto& row = committed_digests.at(static_cast<std::size_t>(overload.function));
    const std::uint64_t found =
        digest(evaluator(overload, test_samples(overload, digested_samples)));
    std::ostringstream message;
    message << name(overload) << " gives 0x" << std::hex << found;
    CHECK_MESSAGE(found == row.at(overload.single ? 1 : 0), message.str());
  }
}

}  // namespace samebrot::math_test
