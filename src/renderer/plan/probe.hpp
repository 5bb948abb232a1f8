// A few samples spread over the view, iterated before the picture: they fit its colours, and
// tell how much work it will be.
#pragma once

#include <vector>

#include "fractal/iterator.hpp"
#include "plan/monitor.hpp"

namespace samebrot {

struct Probe {
  /// Those that escaped within the probe's budget.
  std::vector<fractal::Escape> escapes;
  /// Roughly what one sample of this view costs a CPU thread.
  double seconds_per_sample = 0;
};

Probe probe_view(const fractal::Iterator& iterator, fractal::Grid grid, const Monitor& monitor);

}  // namespace samebrot
