// The loops over a film's frames.
#include "film/shoot.hpp"

#include <fmt/format.h>

#include <future>
#include <memory>
#include <utility>

#include "api/image_writer.hpp"
#include "scene/decimal.hpp"

namespace samebrot {
namespace {

/// Runs one job at a time behind its caller's back.
class Background {
 public:
  /// Throws whatever the job threw.
  void wait() {
    if (job_.valid()) job_.get();
  }

  template <typename Job>
  void start(Job job) {
    wait();
    job_ = std::async(std::launch::async, std::move(job));
  }

 private:
  std::future<void> job_;
};

}  // namespace

Film plan_film(Scene scene, std::string from, std::uint32_t frames) {
  const std::string last = scene.zoom;
  if (magnitude_below(parse_decimal(last, "zoom"), parse_decimal(from, "from"))) scene.zoom = from;
  scene = steady_for_film(std::move(scene));
  scene.zoom = last;
  return {std::move(scene), std::move(from), frames};
}

void shoot_to_folder(const Film& film, const FilmFolder& folder, Renderer& renderer,
                     const FrameObserver& observer) {
  Background background;
  for (const std::uint32_t index : folder.missing()) {
    const Scene scene = film.frame(index);
    auto writer = std::make_unique<ImageWriter>(scene, OutputPaths{folder.frame_path(index)},
                                                renderer.options().threads);
    observer(renderer.render(scene, [&](const Band& band) { writer->write(band); }));
    background.start([rendered = std::move(writer)]() mutable {
      rendered->finish();
      rendered.reset();
    });
  }
  background.wait();
}

void shoot_to_stream(const Film& film, const ByteSink& sink, Renderer& renderer,
                     const FrameObserver& observer) {
  const std::string header = ppm_header(film.scene);
  Bytes pending;
  Background background;
  const auto stream_band = [&](const Band& band) {
    background.wait();
    pending.clear();
    if (band.rows.first == 0) append_to(pending)(bytes_of(header));
    append_to(pending)(band.rgb);
    background.start([&] { sink(pending); });
  };
  for (std::uint32_t index = 0; index < film.frames; ++index) {
    observer(renderer.render(film.frame(index), stream_band));
  }
  background.wait();
}

std::string ppm_header(const Scene& scene) {
  return fmt::format("P6\n{} {}\n255\n", scene.width, scene.height);
}

}  // namespace samebrot
