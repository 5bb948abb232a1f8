#include "plan/orbit_keeper.hpp"

#include <algorithm>
#include <utility>

#include "plan/plan.hpp"
#include "support/stopwatch.hpp"

namespace samebrot {

OrbitStretch OrbitKeeper::stretch_for(const Scene& scene, std::uint64_t limit,
                                      const Monitor& monitor) {
  const View view(scene);
  if (choose_method(scene, view) == Method::direct) return {};
  // A failed allocation can leave the orbit in mid-step.
  try {
    Key key{scene.re, scene.im, choose_orbit_bits(scene, view)};
    if (!orbit_ || key != key_) {
      key_ = std::move(key);
      copied_.reset();
      orbit_.emplace(parse_decimal(scene.re, "re"), parse_decimal(scene.im, "im"), key_.bits);
    }
    return orbit_->stretch_for(view.log_radius, limit, monitor, threads_);
  } catch (...) {
    orbit_.reset();
    throw;
  }
}

std::optional<OrbitKeeper::Copy> OrbitKeeper::copy_for(const Scene& scene, std::uint64_t most_steps,
                                                       const Monitor& monitor) {
  const std::scoped_lock lock(copying_);
  Stopwatch watch;
  OrbitStretch stretch = stretch_for(scene, std::min(scene.iterations, most_steps + 1), monitor);
  const std::size_t size = stretch.points.size();
  if (size > most_steps + 1) return std::nullopt;
  if (!copied_ || copied_->size() < size) {
    copied_ = std::make_shared<Points>(stretch.points.begin(), stretch.points.end());
  }
  stretch.points = std::span(*copied_).first(size);
  return Copy{stretch, copied_, watch.lap()};
}

}  // namespace samebrot
