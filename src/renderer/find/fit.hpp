// An iteration limit and colours that suit a picture or a film. Each is a function of the scene
// alone, and ends as plain numbers in it.
#pragma once

#include <atomic>
#include <functional>
#include <string>

#include "film/film.hpp"
#include "samebrot/scene.hpp"

namespace samebrot {

struct FitRequest {
  /// Sets `iterations`, so that few samples that would escape are taken for interior.
  bool iterations = false;
  /// Sets `color_density`, and adds to `color_offset`, so that the palette spans the view's counts.
  bool colors = false;

  /// These change no result. 0 threads take every core.
  unsigned threads = 0;
  const std::atomic<bool>* cancel = nullptr;
  /// Takes the finished fraction of a stage, and words that can follow it.
  std::function<void(double, const std::string&)> progress = [](double, const std::string&) {};
  /// Takes a line that says what could not be fitted.
  std::function<void(const std::string&)> warn = [](const std::string&) {};
};

void fit_picture(Scene& scene, const FitRequest& request);

/// One limit serves every frame. The colours change with the zoom, slowly, and do not depend on
/// the number of frames.
void fit_film(Film& film, const FitRequest& request);

}  // namespace samebrot
