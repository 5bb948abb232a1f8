// Makes plans, and keeps what the next scene can use again.
#pragma once

#include <atomic>
#include <deque>
#include <future>
#include <memory>

#include "plan/orbit_keeper.hpp"
#include "plan/plan.hpp"
#include "samebrot/render.hpp"

namespace samebrot {

class Planner {
 public:
  /// A longer orbit's tables are too large to hold several of.
  static constexpr std::uint64_t most_expected_steps = 1U << 19;

  explicit Planner(unsigned threads, Skips skips = Skips::linear)
      : skips_(skips), orbit_(threads) {}
  Planner(const Planner&) = delete;
  Planner& operator=(const Planner&) = delete;
  ~Planner() { stopping_ = true; }

  /// The plan for a valid scene. Enters its method, orbit length, colours and times in `report`.
  std::shared_ptr<const Plan> plan(const Scene& scene, const Monitor& monitor,
                                   RenderReport& report);

  /// Has another thread plan a valid scene. It waits only to forget a scene that is being planned.
  void expect(const Scene& scene, const Monitor& monitor);

 private:
  struct Made {
    /// Null if the scene must be planned in its own turn.
    std::shared_ptr<const Plan> plan;
    std::size_t orbit_points = 0;
    double orbit_seconds = 0;
  };

  struct Expected {
    Scene scene;
    std::future<Made> made;
  };

  Made make_ahead(const Scene& scene);
  Made take_expected(const Scene& scene, const Monitor& monitor);
  Made make_now(const Scene& scene, const Monitor& monitor);
  void wait_for(const Expected& expected, const Monitor& monitor) const;

  Skips skips_;
  Scene scene_;
  Made made_;

  // The threads of `expected_` use these, and end before they do.
  OrbitKeeper orbit_;
  std::atomic<bool> stopping_ = false;
  std::atomic<std::uint64_t> steps_ahead_ = 0;
  std::atomic<double> fraction_ahead_ = 0;
  std::deque<Expected> expected_;
};

}  // namespace samebrot
