#include "plan/planner.hpp"

#include <algorithm>
#include <utility>

#include "support/stopwatch.hpp"

namespace samebrot {

std::shared_ptr<const Plan> Planner::plan(const Scene& scene, const Monitor& monitor,
                                          RenderReport& report) {
  if (!made_.plan || scene != scene_) {
    Stopwatch watch;
    made_ = {};
    scene_ = scene;
    made_ = take_expected(scene, monitor);
    if (!made_.plan) made_ = make_now(scene, monitor);
    const double waited = watch.lap();
    report.orbit_seconds = std::min(made_.orbit_seconds, waited);
    report.table_seconds = waited - report.orbit_seconds;
  }
  report.method = made_.orbit_points == 0 ? Method::direct : Method::perturbation;
  report.orbit_length = made_.orbit_points == 0 ? 0 : made_.orbit_points - 1;
  report.color_density = made_.plan->coloring.density / fractal::ramp_size;
  report.color_offset = made_.plan->coloring.offset / fractal::ramp_size;
  return made_.plan;
}

void Planner::expect(const Scene& scene, const Monitor& monitor) {
  if (expected_.size() == Renderer::most_expected) {
    wait_for(expected_.front(), monitor);
    expected_.pop_front();
  }
  expected_.push_back({scene, std::async([this, scene] { return make_ahead(scene); })});
}

Planner::Made Planner::make_ahead(const Scene& scene) {
  // The caller's cancelling does not stop it, as the scene may be wanted after all.
  const Monitor monitor{&stopping_, {}, [this](std::uint64_t steps, double fraction) {
                          steps_ahead_ = steps;
                          fraction_ahead_ = fraction;
                        }};
  const auto orbit = orbit_.copy_for(scene, most_expected_steps, monitor);
  if (!orbit) return {};
  return {std::make_shared<const Plan>(scene, View(scene), orbit->stretch, monitor, skips_),
          orbit->stretch.points.size(), orbit->seconds};
}

Planner::Made Planner::take_expected(const Scene& scene, const Monitor& monitor) {
  const auto found = std::ranges::find(expected_, scene, &Expected::scene);
  if (found == expected_.end()) return {};
  wait_for(*found, monitor);
  std::future<Made> made = std::move(found->made);
  expected_.erase(found);
  return made.get();
}

Planner::Made Planner::make_now(const Scene& scene, const Monitor& monitor) {
  Stopwatch watch;
  for (const Expected& expected : expected_) wait_for(expected, monitor);
  const OrbitStretch orbit = orbit_.stretch_for(scene, scene.iterations, monitor);
  const double orbit_seconds = watch.lap();
  return {std::make_shared<const Plan>(scene, View(scene), orbit, monitor, skips_),
          orbit.points.size(), orbit_seconds};
}

void Planner::wait_for(const Expected& expected, const Monitor& monitor) const {
  while (expected.made.wait_for(Monitor::report_interval) == std::future_status::timeout) {
    monitor.report_orbit(steps_ahead_, fraction_ahead_);
  }
}

}  // namespace samebrot
