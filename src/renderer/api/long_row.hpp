// Renders a row of pixels whose counts are too many to hold, in the order that a file stores them.
#pragma once

#include <vector>

#include "plan/engine.hpp"

namespace samebrot {

class LongRow {
 public:
  /// `most_samples` is the longest run that the engine is given.
  LongRow(Engine& engine, std::shared_ptr<const Plan> plan, std::uint64_t most_samples);

  /// The band has no counts, and is valid until the next call.
  Band render(std::uint32_t row, const CountSink& counts, const Monitor& monitor,
              RenderReport& report);

 private:
  Engine& engine_;
  std::shared_ptr<const Plan> plan_;
  std::uint32_t run_columns_;
  std::vector<fractal::LightSum> sums_;
  std::vector<std::uint8_t> rgb_;
};

}  // namespace samebrot
