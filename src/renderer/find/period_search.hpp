// Finds the cardioid of lowest period in a view.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "find/nearby_orbit.hpp"
#include "plan/view.hpp"

namespace samebrot::search {

struct PeriodSearch {
  /// Of several with one period, the nearest to the centre.
  std::optional<Nucleus> cardioid;
  /// The view holds no other cardioid's nucleus up to this period. It is below the limit only if
  /// one was found, or the search grew too large.
  std::uint64_t clear_to = 0;
  /// Whether every point was seen to escape or to settle, so that a higher limit would find none.
  bool is_exhausted = false;
};

/// `progress` is told the period reached.
PeriodSearch search_periods(const View& view, const Reference& reference, std::uint64_t limit,
                            const Monitor& monitor,
                            const std::function<void(std::uint64_t)>& progress);

}  // namespace samebrot::search
