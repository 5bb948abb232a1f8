// The orbit of the view's centre, with the stretches that nearby orbits may skip.
#pragma once

#include <cstdint>
#include <vector>

#include "find/wide_math.hpp"
#include "plan/orbit_table.hpp"

namespace samebrot::search {

class Reference {
 public:
  Reference(const OrbitStretch& stretch, double log_radius, const Monitor& monitor);

  /// The longest from point `index` that serves offsets up to `size`, in at most `most_steps`.
  /// Null if there is none.
  [[nodiscard]] const fractal::Skip<double>* skip_from(std::size_t index, const Number& size,
                                                       std::uint64_t most_steps) const;

  OrbitStretch orbit;

 private:
  std::vector<std::uint32_t> first_skip_;
  std::vector<fractal::Skip<double>> skips_;
};

}  // namespace samebrot::search
