// A plan's tables in GPU memory.
#pragma once

#include "cuda/buffer.hpp"
#include "cuda/kernels.hpp"
#include "plan/plan.hpp"

namespace samebrot::cuda {

class DevicePlan {
 public:
  /// Makes room, so that a lack of memory shows before any band is begun.
  void reserve(const Plan& plan);
  /// Copies the tables, unless they are there already.
  void load(const std::shared_ptr<const Plan>& plan);

  /// The plan's own, pointing to the copies.
  [[nodiscard]] const fractal::Iterator& iterator() const { return iterator_; }
  [[nodiscard]] const fractal::Coloring& coloring() const { return coloring_; }
  [[nodiscard]] const ClearanceTable& clearances() const { return clearance_table_; }

 private:
  std::weak_ptr<const Plan> loaded_;
  fractal::Iterator iterator_;
  fractal::Coloring coloring_{};
  ClearanceTable clearance_table_{};
  Buffer<fractal::Light> ramp_;
  Buffer<std::uint8_t> to_srgb_;
  Buffer<std::byte> points_, first_skip_, skips_;
  Buffer<Clearances> clearances_;
};

}  // namespace samebrot::cuda
