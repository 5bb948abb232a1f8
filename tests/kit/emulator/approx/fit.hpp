// Finds the interpolator's coefficients from what the instructions return.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace samebrot::approx::test {

using Words = std::vector<std::uint32_t>;

/// What a float instruction of one source gives for each argument.
using Measure = std::function<Words(std::string_view opcode, const Words& arguments)>;

/// The text of approx/segments.hpp. Throws std::runtime_error if no quadratic fits a segment.
std::string fit_segments(const Measure& measure);

}  // namespace samebrot::approx::test
