// ImageWriter.
#include "api/image_writer.hpp"

#include "image/npy.hpp"
#include "support/text.hpp"

namespace samebrot {

using Clock = std::chrono::steady_clock;

PngDescription describe_png(const Scene& scene) {
  return {scene.width, scene.height, to_toml(scene)};
}

ImageWriter::ImageWriter(const Scene& scene, const OutputPaths& paths, unsigned threads)
    : png_file_(paths.png), png_(png_file_.sink(), describe_png(scene), threads) {
  if (paths.counts.empty()) return;
  counts_file_.emplace(paths.counts);
  if (counts_file_->collides_with(png_file_)) {
    throw InputError("the picture and the counts cannot both go to " + path_to_utf8(paths.png));
  }
  const std::uint64_t samples = scene.samples;
  counts_file_->write(bytes_of(npy_header(scene.height * samples, scene.width * samples)));
}

void ImageWriter::write(const Band& band) {
  const auto start = Clock::now();
  png_.write(band.rgb);
  if (counts_file_) counts_file_->write(bytes_of(band.counts));
  waited_ += Clock::now() - start;
}

RenderReport ImageWriter::write_all(const Scene& scene, Renderer& renderer) {
  CountSink write_counts;
  if (counts_file_) {
    write_counts = [this](std::span<const std::uint64_t> counts) { write({{0, 0}, {}, counts}); };
  }
  return renderer.render(scene, [this](const Band& band) { write(band); }, {}, write_counts);
}

std::string ImageWriter::finish() {
  const auto start = Clock::now();
  std::string digest = png_.finish();
  png_file_.close();
  if (counts_file_) counts_file_->commit();
  png_file_.commit();
  waited_ += Clock::now() - start;
  return digest;
}

}  // namespace samebrot
