// Rendering a scene straight to files.
#pragma once

#include <filesystem>
#include <string>

#include "samebrot/render.hpp"
#include "samebrot/scene.hpp"

namespace samebrot {

struct OutputPaths {
  /// The picture, with its scene inside.
  std::filesystem::path png;
  /// Unless it is empty, a .npy file of each sample's escape count.
  std::filesystem::path counts{};
};

struct WrittenImage {
  /// XXH3-128 of the rows, in hexadecimal.
  std::string digest;
  RenderReport report;
  /// Waiting for compression and the disk, beyond what rendering hid.
  double write_seconds = 0;
};

/// Renders and compresses at the same time, in memory that does not grow with the height. The files
/// take their names only once they are whole, so a failure leaves older ones as they were.
WrittenImage write_image(const Scene& scene, const OutputPaths& paths, RenderOptions options = {});

/// The same with a renderer that outlives the call. To write counts, its options must ask for them.
WrittenImage write_image(const Scene& scene, const OutputPaths& paths, Renderer& renderer);

}  // namespace samebrot
