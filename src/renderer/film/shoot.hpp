// Rendering a film in one process. Each frame is written while the next ones render.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "film/film.hpp"
#include "film/film_folder.hpp"
#include "samebrot/render.hpp"
#include "support/byte_sink.hpp"

namespace samebrot {

/// The film that ends at `scene`, with one orbit and one set of colours for all its frames.
/// `from` may be the deeper end.
Film plan_film(Scene scene, std::string from, std::uint32_t frames);

/// Called once each frame is rendered.
using FrameObserver = std::function<void(const RenderReport&)>;

/// Makes the frames that the folder lacks.
void shoot_to_folder(const Film& film, const FilmFolder& folder, Renderer& renderer,
                     const FrameObserver& observer);

/// Gives `sink`, from another thread, every frame as a binary PPM image.
void shoot_to_stream(const Film& film, const ByteSink& sink, Renderer& renderer,
                     const FrameObserver& observer);

/// What precedes a frame's rows in a stream.
std::string ppm_header(const Scene& scene);

}  // namespace samebrot
