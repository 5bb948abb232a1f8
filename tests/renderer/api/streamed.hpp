// Checks a rendering whose counts go to a CountSink.
#pragma once

#include <doctest/doctest.h>

#include "support/picture.hpp"

namespace samebrot::test {

inline void check_streamed(const Scene& scene, const RenderOptions& options,
                           std::uint64_t longest_piece, const Picture& expected) {
  Picture picture;
  const auto take_band = [&](const Band& band) {
    CHECK(band.counts.empty());
    picture.rgb.insert(picture.rgb.end(), band.rgb.begin(), band.rgb.end());
  };
  const auto take_counts = [&](std::span<const std::uint64_t> counts) {
    CHECK(counts.size() <= longest_piece);
    picture.counts.insert(picture.counts.end(), counts.begin(), counts.end());
  };
  CHECK(Renderer(options).render(scene, take_band, {}, take_counts).backend == options.backend);
  CHECK((picture.rgb == expected.rgb));
  CHECK((picture.counts == expected.counts));
}

}  // namespace samebrot::test
