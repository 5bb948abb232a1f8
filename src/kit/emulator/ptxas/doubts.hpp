// The results that hang on ptxas's heuristics for loops and registers, which the rules do not
// cover.
#pragma once

#include <vector>

#include "ptxas/choice.hpp"

namespace samebrot::ptxas {

/// The multiplies that ptxas may treat otherwise than `choice` does, and the approximate
/// instructions that it may work out although `constants` does not.
std::vector<Index> find_doubts(const Dataflow& flow, const Constants& constants,
                               const Products& products, const Choice& choice);

}  // namespace samebrot::ptxas
