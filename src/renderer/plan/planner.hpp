// Makes plans, and keeps what the next scene can use again.
#pragma once

#include <deque>
#include <future>
#include <memory>
#include <optional>

#include "plan/plan.hpp"
#include "samebrot/render.hpp"

namespace samebrot {

class Planner {
 public:
  /// A longer orbit's tables are too large to hold several of.
  static constexpr std::uint64_t most_expected_steps = 1U << 19;

  explicit Planner(unsigned threads, Skips skips = Skips::linear)
      : threads_(threads), skips_(skips) {}

  /// The plan for a valid scene. Enters its method, orbit length, colours and times in `report`.
  std::shared_ptr<const Plan> plan(const Scene& scene, const Monitor& monitor,
                                   RenderReport& report);

  /// Computes a valid scene's orbit, and leaves the rest of its plan to another thread.
  void expect(const Scene& scene, const Monitor& monitor);

 private:
  using Points = std::vector<fractal::Wide<double>>;

  struct OrbitKey {
    std::string re, im;
    std::uint32_t bits = 0;
    bool operator==(const OrbitKey&) const = default;
  };

  struct Expected {
    Scene scene;
    std::size_t orbit_points;
    std::future<std::shared_ptr<const Plan>> plan;
  };

  void make_plan(const Scene& scene, const Monitor& monitor, RenderReport& report);
  /// Empty for the direct method.
  OrbitStretch stretch_for(const Scene& scene, std::uint64_t limit, const Monitor& monitor);

  unsigned threads_;
  Skips skips_;
  OrbitKey orbit_key_;
  std::optional<ReferenceOrbit> orbit_;
  /// For other threads, as the orbit's own points move when it grows.
  std::shared_ptr<const Points> copied_points_;
  std::deque<Expected> expected_;
  /// Spent in expect() since the last report.
  double orbit_seconds_ = 0;

  Scene scene_;
  std::shared_ptr<const Plan> plan_;
  std::size_t orbit_points_ = 0;
};

}  // namespace samebrot
