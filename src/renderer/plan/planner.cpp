#include "plan/planner.hpp"

#include "support/stopwatch.hpp"

namespace samebrot {

std::shared_ptr<const Plan> Planner::plan(const Scene& scene, const Monitor& monitor,
                                          RenderReport& report) {
  if (!plan_ || scene != scene_) {
    plan_.reset();
    Stopwatch watch;
    const View view(scene);
    method_ = choose_method(scene, view);
    OrbitStretch orbit;
    if (method_ == Method::perturbation) {
      // A failed allocation can leave the orbit in mid-step.
      try {
        orbit = orbit_for(scene, view)
                    .stretch_for(view.log_radius, scene.iterations, monitor, threads_);
      } catch (...) {
        orbit_.reset();
        throw;
      }
    }
    orbit_length_ = orbit.points.empty() ? 0 : orbit.points.size() - 1;
    report.orbit_seconds = watch.lap();
    scene_ = scene;
    plan_ = std::make_shared<Plan>(scene, view, orbit, monitor, skips_);
    report.table_seconds = watch.lap();
  }
  report.method = method_;
  report.orbit_length = orbit_length_;
  report.color_density = plan_->coloring.density / fractal::ramp_size;
  report.color_offset = plan_->coloring.offset / fractal::ramp_size;
  return plan_;
}

ReferenceOrbit& Planner::orbit_for(const Scene& scene, const View& view) {
  OrbitKey key{scene.re, scene.im, choose_orbit_bits(scene, view)};
  if (orbit_ && key == orbit_key_) return *orbit_;
  orbit_key_ = std::move(key);
  return orbit_.emplace(parse_decimal(scene.re, "re"), parse_decimal(scene.im, "im"),
                        orbit_key_.bits);
}

}  // namespace samebrot
