// Whole pictures by the textbook loop.
#pragma once

#include <string>
#include <vector>

#include "samebrot/scene.hpp"
#include "textbook.hpp"

namespace textbook {

struct Run {
  std::vector<std::uint32_t> counts;
  double seconds = 0;
};

inline View view_of(const samebrot::Scene& scene) {
  return {std::stod(scene.re), std::stod(scene.im), std::stod(scene.zoom),
          scene.width,         scene.height,        static_cast<std::uint32_t>(scene.iterations)};
}

/// On one thread.
Run run_on_cpu(const View& view, samebrot::Precision precision);
/// Times the kernel alone. Throws in a build without CUDA.
Run run_on_gpu(const View& view, samebrot::Precision precision);

}  // namespace textbook
