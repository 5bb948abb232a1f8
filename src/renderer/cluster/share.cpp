// Images and films cut into tasks.
#include "cluster/share.hpp"

#include <algorithm>

#include "cluster/job.hpp"
#include "film/shoot.hpp"

namespace samebrot::cluster {
namespace {

/// Enough that a slow rank's last band is a small part of the whole.
constexpr std::uint64_t bands_per_rank = 16;
constexpr std::uint64_t most_band_bytes = std::uint64_t{8} << 20;

void lead_observed(const Member& member, const RenderOptions& options, const Work& work,
                   const TaskObserver& observer) {
  Work observed = work;
  observed.deliver = [&](std::size_t index, unsigned rank, const Outcome& outcome) {
    work.deliver(index, rank, outcome);
    observer(rank, outcome.host, outcome.report, work.tasks);
  };
  lead(member, options, observed);
}

Task frame_task(const Film& film, std::size_t index, Product product, std::size_t frames_per_rank) {
  return {film.frame(static_cast<std::uint32_t>(index)), Rows{}, product,
          std::max<std::size_t>(1, frames_per_rank)};
}

}  // namespace

void share_image(const Member& member, const RenderOptions& options, const Scene& scene,
                 ImageWriter& writer, const TaskObserver& observer) {
  const std::uint64_t count_bytes = sizeof(std::uint64_t) * scene.samples * scene.samples;
  const std::uint64_t row_bytes = (3 + (options.counts ? count_bytes : 0)) * scene.width;
  const auto band_rows = static_cast<std::uint32_t>(std::max<std::uint64_t>(
      1, std::min(most_band_bytes / row_bytes, scene.height / (bands_per_rank * member.ranks))));
  const auto rows_of = [&](std::size_t index) {
    const auto first = static_cast<std::uint32_t>(index * band_rows);
    return Rows{first, std::min(band_rows, scene.height - first)};
  };

  Work work;
  work.tasks = (scene.height + band_rows - 1) / band_rows;
  work.task = [&](std::size_t index) {
    return Task{scene, rows_of(index), options.counts ? Product::rows_and_counts : Product::rows};
  };
  work.deliver = [&](std::size_t index, unsigned /*rank*/, const Outcome& outcome) {
    writer.write({rows_of(index), outcome.image, outcome.counts});
  };
  work.ordered_bytes = band_rows * row_bytes;
  lead_observed(member, options, work, observer);
}

void share_film(const Member& member, const RenderOptions& options, const Film& film,
                const FilmFolder& folder, const TaskObserver& observer) {
  Work work;
  work.tasks = folder.missing().size();
  work.task = [&](std::size_t index) {
    return frame_task(film, folder.missing()[index], Product::png, work.tasks / member.ranks);
  };
  work.deliver = [&](std::size_t index, unsigned /*rank*/, const Outcome& outcome) {
    OutputFile file(folder.frame_path(folder.missing()[index]));
    file.write(outcome.image);
    file.commit();
  };
  lead_observed(member, options, work, observer);
}

void share_stream(const Member& member, const RenderOptions& options, const Film& film,
                  const ByteSink& sink, const TaskObserver& observer) {
  Work work;
  work.tasks = film.frames;
  work.task = [&](std::size_t index) {
    return frame_task(film, index, Product::rows, work.tasks / member.ranks);
  };
  work.deliver = [&](std::size_t /*index*/, unsigned /*rank*/, const Outcome& outcome) {
    sink(bytes_of(ppm_header(film.scene)));
    sink(outcome.image);
  };
  work.ordered_bytes = std::uint64_t{3} * film.scene.width * film.scene.height;
  lead_observed(member, options, work, observer);
}

}  // namespace samebrot::cluster
