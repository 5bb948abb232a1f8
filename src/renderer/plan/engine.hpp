// What a back end does: it fills bands of rows from a plan.
#pragma once

#include <memory>
#include <string>

#include "plan/monitor.hpp"
#include "plan/plan.hpp"
#include "samebrot/render.hpp"

namespace samebrot {

/// The lengths of a band's two arrays.
struct BandSize {
  BandSize(const Plan& plan, std::uint32_t rows, bool with_counts)
      : bytes(std::size_t{3} * plan.width * rows),
        counts(with_counts ? std::size_t{plan.grid.columns} * plan.samples * rows : 0) {}

  std::size_t bytes, counts;
};

/// Part of one row of samples.
struct SampleRun {
  std::uint32_t row, first_column, columns;
};

/// A light and a count for each sample of a run, valid until the engine's next call.
struct RunResult {
  std::span<const fractal::Light> lights;
  std::span<const std::uint64_t> counts;
};

class Engine {
 public:
  virtual ~Engine() = default;

  [[nodiscard]] virtual std::string device_name() const = 0;
  /// Enough samples in a band to keep the device busy.
  [[nodiscard]] virtual std::uint64_t band_samples() const = 0;

  /// Makes room for bands of this plan, up to `rows` high.
  virtual void reserve(const Plan& plan, std::uint32_t rows, bool counts) = 0;
  /// Fills a band for which there is room, and adds the time in kernels to `report`.
  virtual Band render(const std::shared_ptr<const Plan>& plan, Rows rows, const Monitor& monitor,
                      RenderReport& report) = 0;
  /// The same for a run of at most band_samples(). Room for bands of the plan must have been made.
  virtual RunResult render_run(const std::shared_ptr<const Plan>& plan, SampleRun run,
                               const Monitor& monitor, RenderReport& report) = 0;
};

}  // namespace samebrot
