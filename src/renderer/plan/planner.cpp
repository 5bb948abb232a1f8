#include "plan/planner.hpp"

#include <algorithm>
#include <utility>

#include "support/stopwatch.hpp"

namespace samebrot {

std::shared_ptr<const Plan> Planner::plan(const Scene& scene, const Monitor& monitor,
                                          RenderReport& report) {
  if (!plan_ || scene != scene_) {
    plan_.reset();
    scene_ = scene;
    make_plan(scene, monitor, report);
  }
  report.orbit_seconds += std::exchange(orbit_seconds_, 0);
  report.method = orbit_points_ == 0 ? Method::direct : Method::perturbation;
  report.orbit_length = orbit_points_ == 0 ? 0 : orbit_points_ - 1;
  report.color_density = plan_->coloring.density / fractal::ramp_size;
  report.color_offset = plan_->coloring.offset / fractal::ramp_size;
  return plan_;
}

void Planner::expect(const Scene& scene, const Monitor& monitor) {
  Stopwatch watch;
  OrbitStretch orbit =
      stretch_for(scene, std::min(scene.iterations, most_expected_steps + 1), monitor);
  orbit_seconds_ += watch.lap();
  const std::size_t size = orbit.points.size();
  if (size > most_expected_steps + 1) return;
  if (!copied_points_ || copied_points_->size() < size) {
    copied_points_ = std::make_shared<Points>(orbit.points.begin(), orbit.points.end());
  }
  orbit.points = std::span(*copied_points_).first(size);
  if (expected_.size() == Renderer::most_expected) expected_.pop_front();
  // It is not cancelled, as it is brief and may be wanted after the caller has gone on.
  const auto make = [scene, orbit, owner = copied_points_, skips = skips_] {
    return std::make_shared<const Plan>(scene, View(scene), orbit, Monitor{}, skips);
  };
  expected_.push_back({scene, size, std::async(make)});
}

void Planner::make_plan(const Scene& scene, const Monitor& monitor, RenderReport& report) {
  Stopwatch watch;
  const auto found = std::ranges::find(expected_, scene, &Expected::scene);
  if (found != expected_.end()) {
    Expected expected = std::move(*found);
    expected_.erase(found);
    orbit_points_ = expected.orbit_points;
    plan_ = expected.plan.get();
  } else {
    const OrbitStretch orbit = stretch_for(scene, scene.iterations, monitor);
    orbit_points_ = orbit.points.size();
    report.orbit_seconds = watch.lap();
    plan_ = std::make_shared<Plan>(scene, View(scene), orbit, monitor, skips_);
  }
  report.table_seconds = watch.lap();
}

OrbitStretch Planner::stretch_for(const Scene& scene, std::uint64_t limit, const Monitor& monitor) {
  const View view(scene);
  if (choose_method(scene, view) == Method::direct) return {};
  // A failed allocation can leave the orbit in mid-step.
  try {
    OrbitKey key{scene.re, scene.im, choose_orbit_bits(scene, view)};
    if (!orbit_ || key != orbit_key_) {
      orbit_key_ = std::move(key);
      copied_points_.reset();
      orbit_.emplace(parse_decimal(scene.re, "re"), parse_decimal(scene.im, "im"), orbit_key_.bits);
    }
    return orbit_->stretch_for(view.log_radius, limit, monitor, threads_);
  } catch (...) {
    orbit_.reset();
    throw;
  }
}

}  // namespace samebrot
