// The minibrot of lowest period in a view, and a scene that frames it.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <string>

#include "samebrot/scene.hpp"

namespace samebrot {

struct SearchOptions {
  /// Once this is true, the search soon throws Cancelled.
  const std::atomic<bool>* cancel = nullptr;
  /// Takes the finished fraction of a stage, and words that can follow it: "of Newton step 2".
  std::function<void(double, const std::string&)> progress = [](double, const std::string&) {};
};

struct Minibrot {
  /// 0 if the view holds none.
  std::uint64_t period = 0;
  /// Centred on its nucleus.
  Scene scene;
  /// If there is none, a line that says why, and what to try.
  std::string why_none;
};

/// Looks at periods up to the scene's `iterations`. A minibrot is in view if its nucleus is.
Minibrot find_minibrot(const Scene& scene, const SearchOptions& options = {});

}  // namespace samebrot
