// Keeps the latest reference orbit, for the next scene with the same centre and precision.
#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "plan/orbit.hpp"
#include "samebrot/scene.hpp"

namespace samebrot {

class OrbitKeeper {
 public:
  using Points = std::vector<fractal::Wide<double>>;

  /// A stretch that outlives the orbit's growth and replacement.
  struct Copy {
    OrbitStretch stretch;
    std::shared_ptr<const Points> owner;
    /// Spent on the orbit, without the wait for other threads.
    double seconds = 0;
  };

  explicit OrbitKeeper(unsigned threads) : threads_(threads) {}

  /// Empty for the direct method. No other call may run until it is out of use.
  OrbitStretch stretch_for(const Scene& scene, std::uint64_t limit, const Monitor& monitor);

  /// Threads may call this side by side. Gives nothing if the scene needs over `most_steps`.
  std::optional<Copy> copy_for(const Scene& scene, std::uint64_t most_steps,
                               const Monitor& monitor);

 private:
  struct Key {
    std::string re, im;
    std::uint32_t bits = 0;
    bool operator==(const Key&) const = default;
  };

  unsigned threads_;
  std::mutex copying_;
  Key key_;
  std::optional<ReferenceOrbit> orbit_;
  std::shared_ptr<const Points> copied_;
};

}  // namespace samebrot
