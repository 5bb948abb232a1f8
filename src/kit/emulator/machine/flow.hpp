// Orders a routine's steps so that lanes which diverge meet again as soon as they can.
#pragma once

#include <cstddef>
#include <vector>

#include "machine/code.hpp"

namespace samebrot::machine {

/// On entry, a branch's displacement is the index of its target, and the last step ends the flow.
/// Afterwards every step comes after all that lead to it, except through a loop's one `repeat`, and
/// a loop's steps are together. So a warp need only run the lanes that are furthest behind.
/// `always` is the guard of the jumps that it adds. Returns where each straight run of steps
/// starts.
std::vector<std::size_t> order_steps(std::vector<Step>& steps, std::int32_t always);

/// Sets Step::leads_out, in steps that are in order.
void mark_ways_out(std::vector<Step>& steps, std::int32_t always);

}  // namespace samebrot::machine
