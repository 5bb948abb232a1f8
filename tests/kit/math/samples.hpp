// Arguments to try. They are made by exactly defined arithmetic, so every build gets the same ones.
#pragma once

#include <cstddef>
#include <vector>

#include "functions.hpp"

namespace samebrot::math_test {

/// Every combination of the edge values, the known hard cases, and `seeded_count` seeded samples
/// from the whole range and from the places where this function is most easily wrong.
std::vector<Arguments> test_samples(Overload overload, std::size_t seeded_count);

/// Seeded samples from the range that programs mostly use.
std::vector<Arguments> ordinary_samples(Overload overload, std::size_t count);

}  // namespace samebrot::math_test
