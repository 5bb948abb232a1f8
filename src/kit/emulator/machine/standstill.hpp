// Proves that blocks which poll global memory will never go on: none of them writes there, and each
// has come back to a state that it was in before.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>

#include "machine/cluster.hpp"

namespace samebrot::machine {

class Standstill {
 public:
  /// For a cluster that has stalled again, and has not written to global memory since it last did.
  void note(Cluster& cluster);
  /// How many are known to go round in circles.
  [[nodiscard]] std::size_t circling() const { return circling_; }

 private:
  struct History {
    std::uint64_t stalls = 0;
    std::size_t state = 0;
    bool circles = false;
  };

  std::map<std::uint64_t, History> histories_;
  std::size_t circling_ = 0;
};

}  // namespace samebrot::machine
