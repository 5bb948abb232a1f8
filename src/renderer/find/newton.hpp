// Newton's method for a nucleus, to as many digits as its minibrot needs.
#pragma once

#include <cstdint>
#include <functional>

#include "find/nearby_orbit.hpp"
#include "scene/decimal.hpp"

namespace samebrot::search {

struct Point {
  Decimal re, im;
};

/// The nucleus to within 1e-12 of its size. `rough` was found from `center`, in a view of radius
/// 2^log_radius. `progress` is told the number of the step, and how much of it is done.
Point refine_nucleus(const Point& center, const Nucleus& rough, double log_radius,
                     const std::function<void(int, double)>& progress);

}  // namespace samebrot::search
