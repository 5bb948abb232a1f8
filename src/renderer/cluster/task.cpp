// Worker: rendering into memory.
#include "cluster/task.hpp"

#include <utility>

#include "api/image_writer.hpp"
#include "image/png_writer.hpp"

namespace samebrot::cluster {

Worker::Worker(RenderOptions options, std::string host)
    : options_(std::move(options)), host_(std::move(host)) {}

Outcome Worker::perform(const Task& task) {
  if (!renderer_) {
    options_.counts = task.product == Product::rows_and_counts;
    options_.expected_scenes = task.expected_scenes;
    renderer_.emplace(options_);
  }
  Outcome outcome;
  outcome.host = host_;
  const ByteSink keep = append_to(outcome.image);
  if (task.product == Product::png) {
    PngWriter png(keep, describe_png(task.scene), options_.threads);
    outcome.report = renderer_->render(task.scene, [&](const Band& band) { png.write(band.rgb); });
    png.finish();
  } else {
    const auto keep_band = [&](const Band& band) {
      keep(band.rgb);
      outcome.counts.insert(outcome.counts.end(), band.counts.begin(), band.counts.end());
    };
    outcome.report = renderer_->render(task.scene, keep_band, task.rows);
  }
  return outcome;
}

}  // namespace samebrot::cluster
