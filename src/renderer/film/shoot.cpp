// The loops over a film's frames.
#include "film/shoot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <future>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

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

  /// The same without waiting.
  void throw_if_failed() {
    if (job_.valid() && job_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) wait();
  }

  template <typename Job>
  void start(Job job) {
    wait();
    job_ = std::async(std::launch::async, std::move(job));
  }

 private:
  std::future<void> job_;
};

/// Writes one frame at a time behind its caller's back, from a copy of each band.
class FrameWriter {
 public:
  /// Each call throws whatever the work before it threw.
  void open(const Scene& scene, const OutputPaths& paths, unsigned threads) {
    wait();
    image_.emplace(scene, paths, threads);
    height_ = scene.height;
  }

  void write(const Band& band) {
    wait();
    rgb_.assign(band.rgb.begin(), band.rgb.end());
    background_.start([this, rows = band.rows] {
      image_->write({rows, rgb_, {}});
      if (rows.first + rows.count != height_) return;
      image_->finish();
      image_.reset();
    });
  }

  void wait() { background_.wait(); }
  void throw_if_failed() { background_.throw_if_failed(); }

 private:
  std::optional<ImageWriter> image_;
  std::uint32_t height_ = 0;
  Bytes rgb_;
  /// Last, so that its job ends before the rest is destroyed.
  Background background_;
};

/// Calls shoot(index, scene) for each of the frames, while spare threads plan the next ones.
template <class Shoot>
void for_each_frame(const Film& film, const std::vector<std::uint32_t>& frames, Renderer& renderer,
                    const Shoot& shoot) {
  const std::size_t window = std::min(renderer.options().threads, Renderer::most_expected);
  std::size_t expected = 0;
  for (std::size_t done = 0; done < frames.size(); ++done) {
    for (; window > 1 && expected < std::min(done + window, frames.size()); ++expected) {
      renderer.expect(film.frame(frames[expected]));
    }
    shoot(frames[done], film.frame(frames[done]));
  }
}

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
  // A GPU renders a frame in about a third of the time that its file takes.
  std::array<FrameWriter, 3> writers;
  std::size_t turn = 0;
  for_each_frame(film, folder.missing(), renderer, [&](std::uint32_t index, const Scene& scene) {
    for (FrameWriter& writer : writers) writer.throw_if_failed();
    FrameWriter& writer = writers[turn++ % writers.size()];
    writer.open(scene, {folder.frame_path(index)}, renderer.options().threads);
    observer(renderer.render(scene, [&](const Band& band) { writer.write(band); }));
  });
  for (FrameWriter& writer : writers) writer.wait();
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
  std::vector<std::uint32_t> frames(film.frames);
  std::iota(frames.begin(), frames.end(), 0U);
  for_each_frame(film, frames, renderer, [&](std::uint32_t /*index*/, const Scene& scene) {
    observer(renderer.render(scene, stream_band));
  });
  background.wait();
}

std::string ppm_header(const Scene& scene) {
  return fmt::format("P6\n{} {}\n255\n", scene.width, scene.height);
}

}  // namespace samebrot
