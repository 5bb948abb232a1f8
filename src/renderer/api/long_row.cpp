#include "api/long_row.hpp"

#include <algorithm>
#include <utility>

#include "support/stopwatch.hpp"

namespace samebrot {

LongRow::LongRow(Engine& engine, std::shared_ptr<const Plan> plan, std::uint64_t most_samples)
    : engine_(engine),
      plan_(std::move(plan)),
      run_columns_(static_cast<std::uint32_t>(std::min(most_samples, engine.band_samples()))),
      rgb_(BandSize(*plan_, 1, false).bytes) {}

Band LongRow::render(std::uint32_t row, const CountSink& counts, const Monitor& monitor,
                     RenderReport& report) {
  const std::uint32_t side = plan_->samples;
  const std::uint32_t columns = plan_->grid.columns;
  sums_.assign(plan_->width, {});
  for (std::uint32_t down = 0; down < side; ++down) {
    for (std::uint32_t first = 0; first < columns; first += run_columns_) {
      const SampleRun run{row * side + down, first, std::min(run_columns_, columns - first)};
      const Monitor of_run{
          monitor.cancel, [&](double fraction) {
            monitor.report((down + (first + fraction * run.columns) / columns) / side);
          }};
      Stopwatch watch;
      const RunResult result = engine_.render_run(plan_, run, of_run, report);
      for (std::uint32_t at = 0; at < run.columns; ++at) {
        sums_[(first + at) / side].add(result.lights[at]);
      }
      report.pixel_seconds += watch.lap();
      counts(result.counts);
      of_run.report(1);
    }
  }
  for (std::size_t x = 0; x < sums_.size(); ++x) {
    plan_->coloring.encode(sums_[x].mean(side * side), &rgb_[3 * x]);
  }
  return {{row, 1}, rgb_, {}};
}

}  // namespace samebrot
