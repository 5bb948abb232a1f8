// A GPU runs what ptxas makes of the PTX. This makes the same changes to its arithmetic, in PTX:
// it fuses multiplies with adds, and works out approximate functions of constants.
#pragma once

#include <cstdint>
#include <optional>

#include "ptx/syntax.hpp"
#include "ptxas/options.hpp"

namespace samebrot::ptxas {

/// How to round a result of which it cannot be known what ptxas does with it. A fused sum lies
/// between the two, so a run that gives the same both ways gives that on a GPU too.
enum class Guess : std::uint8_t { as_written, other_way };

/// Returns the first instruction with such a result, as it was.
std::optional<ptx::Instruction> rewrite(ptx::Function& function, Options options, Guess guess);

}  // namespace samebrot::ptxas
