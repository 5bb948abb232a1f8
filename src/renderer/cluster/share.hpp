// How rank 0 shares out an image or a film. The files are those that one process would write.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "api/image_writer.hpp"
#include "cluster/network.hpp"
#include "film/film.hpp"
#include "film/film_folder.hpp"

namespace samebrot::cluster {

/// Told of each finished task, and of how many tasks the job has.
using TaskObserver = std::function<void(unsigned rank, const std::string& host,
                                        const RenderReport& report, std::size_t tasks)>;

/// Hands out bands, and gives them to `writer` in order.
void share_image(const Member& member, const RenderOptions& options, const Scene& scene,
                 ImageWriter& writer, const TaskObserver& observer);

/// Hands out the frames that the folder lacks. Each rank compresses its own.
void share_film(const Member& member, const RenderOptions& options, const Film& film,
                const FilmFolder& folder, const TaskObserver& observer);

/// Hands out every frame, and gives them to `sink` in order, as binary PPM images.
void share_stream(const Member& member, const RenderOptions& options, const Film& film,
                  const ByteSink& sink, const TaskObserver& observer);

}  // namespace samebrot::cluster
