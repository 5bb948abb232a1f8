// Every way to iterate a sample. Each has a State, start() and advance().
#pragma once

#include <variant>

#include "fractal/direct.hpp"
#include "fractal/perturbed.hpp"

namespace samebrot::fractal {

using Iterator =
    std::variant<Direct<double, false>, Direct<double, true>, Direct<float, false>,
                 Direct<float, true>, Perturbed<double, false>, Perturbed<double, true>,
                 Perturbed<float, false>, Perturbed<float, true>>;

}  // namespace samebrot::fractal
