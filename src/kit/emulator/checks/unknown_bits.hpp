// Which bits of an instruction's results are unknown, if some of its sources' are.
#pragma once

#include <array>
#include <cstdint>

#include "machine/frame.hpp"

namespace samebrot::checks {

/// For each operand of a step, and each lane.
using UnknownOperands =
    std::array<std::array<std::uint64_t, machine::warp_size>, std::tuple_size_v<isa::Offsets>>;

/// Before a step that computes: reads the sources' bits, and sets the results'. Returns the lanes
/// in which it does more than move those bits about.
machine::Mask find_unknown_results(const machine::Frame& frame, const machine::Step& step,
                                   machine::Mask lanes, UnknownOperands& operands);

}  // namespace samebrot::checks
