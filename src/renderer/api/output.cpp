// write_image(): a renderer joined to an ImageWriter.
#include "samebrot/output.hpp"

#include <stdexcept>
#include <utility>

#include "api/image_writer.hpp"

namespace samebrot {

WrittenImage write_image(const Scene& scene, const OutputPaths& paths, RenderOptions options) {
  options.counts = !paths.counts.empty();
  Renderer renderer(std::move(options));
  return write_image(scene, paths, renderer);
}

WrittenImage write_image(const Scene& scene, const OutputPaths& paths, Renderer& renderer) {
  if (!paths.counts.empty() && !renderer.options().counts) {
    throw std::invalid_argument("a counts file needs a renderer with RenderOptions::counts");
  }
  ImageWriter writer(scene, paths, renderer.options().threads);
  RenderReport report = writer.write_all(scene, renderer);
  std::string digest = writer.finish();
  return {std::move(digest), std::move(report), writer.seconds()};
}

}  // namespace samebrot
