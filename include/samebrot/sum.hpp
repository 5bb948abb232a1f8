// Sums that do not depend on order: the exact sum, rounded once. See docs/kit/sum.md.
#pragma once

#include "samebrot/sum/accumulator.hpp"
#include "samebrot/sum/array.hpp"

#if defined(__CUDACC__)
#include "samebrot/sum/device.cuh"
#endif
