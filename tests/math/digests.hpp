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
    {0x9321d11862492f4a, 0x0a4730aa1922cc79},  // exp
    {0xf401df0dd22dd1ad, 0xb7399207f5706b9c},  // exp2
    {0xce5f43c91e4342cc, 0xc6fbe54928a7d938},  // log
    {0x6b692d8d7b342417, 0xecb7acac141fd956},  // log2
    {0xcacd054e56da0aae, 0xeff476e5fa5fcf8c},  // pow
    {0x6737184cadcc500b, 0xe001ae06c9d5f11c},  // sin
    {0x6ddc8d97677ac7ee, 0xeb3bccb3285f27a0},  // cos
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
