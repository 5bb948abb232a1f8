// Makes plans, and keeps what the next scene can use again.
#pragma once

#include <memory>
#include <optional>

#include "plan/plan.hpp"
#include "samebrot/render.hpp"

namespace samebrot {

class Planner {
 public:
  explicit Planner(unsigned threads, Skips skips = Skips::linear)
      : threads_(threads), skips_(skips) {}

  /// The plan for a valid scene. Enters its method, orbit length, colours and times in `report`.
  std::shared_ptr<const Plan> plan(const Scene& scene, const Monitor& monitor,
                                   RenderReport& report);

 private:
  struct OrbitKey {
    std::string re, im;
    std::uint32_t bits = 0;
    bool operator==(const OrbitKey&) const = default;
  };

  ReferenceOrbit& orbit_for(const Scene& scene, const View& view);

  unsigned threads_;
  Skips skips_;
  OrbitKey orbit_key_;
  std::optional<ReferenceOrbit> orbit_;

  Scene scene_;
  std::shared_ptr<const Plan> plan_;
  Method method_ = Method::direct;
  std::uint64_t orbit_length_ = 0;
};

}  // namespace samebrot
