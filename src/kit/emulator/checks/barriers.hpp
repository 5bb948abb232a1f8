// Barriers that only some threads of a block reach, and lanes outside their own mask.
#pragma once

#include <array>
#include <map>
#include <utility>
#include <vector>

#include "checks/tally.hpp"

namespace samebrot::checks {

class BarrierChecks {
 public:
  explicit BarrierChecks(Tally& tally) : tally_(tally) {}

  void start_launch() { follows_.clear(); }
  void start_block();
  void arrive(const machine::BarrierEvent& event);
  void open(std::uint32_t number);
  void leave(const WarpEvent& event);
  void check_mask(const machine::BarrierEvent& event);

 private:
  struct Arrival {
    /// Its frame is not to be used later.
    WarpEvent event;
    const Site* site = nullptr;
    /// The step of the kernel's body that has led to it.
    const machine::Step* step = nullptr;
  };

  /// Threads whose last step, before nothing was left but to exit, was the same.
  struct Exit {
    const machine::Step* last = nullptr;
    unsigned thread = 0, count = 0;
  };

  /// Whether `last` lies after the barrier, and outside any loop around it.
  bool follows(const machine::Step* barrier, const Site& site, const machine::Step* last);

  Tally& tally_;
  /// The first at each barrier that is closed.
  std::array<Arrival, machine::all_barriers> arrivals_;
  std::vector<Exit> exits_;
  std::array<Mask, warp_size> leaving_{};
  std::map<std::pair<const machine::Step*, const machine::Step*>, bool> follows_;
};

}  // namespace samebrot::checks
