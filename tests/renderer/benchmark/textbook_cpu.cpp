#include "support/stopwatch.hpp"
#include "textbook_run.hpp"

namespace textbook {

Run run_on_cpu(const View& view, samebrot::Precision precision) {
  const auto count =
      precision == samebrot::Precision::double_precision ? pixel_count<double> : pixel_count<float>;
  Run run;
  run.counts.reserve(std::size_t{view.width} * view.height);
  samebrot::Stopwatch watch;
  for (std::uint32_t y = 0; y < view.height; ++y) {
    for (std::uint32_t x = 0; x < view.width; ++x) run.counts.push_back(count(view, x, y));
  }
  run.seconds = watch.lap();
  return run;
}

}  // namespace textbook
