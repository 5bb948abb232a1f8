// Small pictures, rendered whole into memory.
#pragma once

#include <vector>

#include "samebrot/render.hpp"

namespace samebrot::test {

struct Picture {
  std::vector<std::uint8_t> rgb;
  std::vector<std::uint64_t> counts;
  RenderReport report;
};

inline RenderOptions on_cpu() {
  RenderOptions options;
  options.backend = Backend::cpu;
  options.threads = 2;
  options.counts = true;
  return options;
}

inline Picture picture_of(const Scene& scene, Renderer& renderer, Rows rows = {}) {
  Picture picture;
  const auto append = [&](const Band& band) {
    picture.rgb.insert(picture.rgb.end(), band.rgb.begin(), band.rgb.end());
    picture.counts.insert(picture.counts.end(), band.counts.begin(), band.counts.end());
  };
  picture.report = renderer.render(scene, append, rows);
  return picture;
}

inline Picture picture_of(const Scene& scene, const RenderOptions& options = on_cpu()) {
  Renderer renderer(options);
  return picture_of(scene, renderer);
}

}  // namespace samebrot::test
