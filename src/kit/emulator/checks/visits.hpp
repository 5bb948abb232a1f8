// A block's shared memory is there only while that block runs, and an mbarrier only once it is
// initialised. This finds the accesses of a cluster's other blocks that may come sooner or later.
#pragma once

#include <map>
#include <tuple>

#include "checks/races.hpp"

namespace samebrot::checks {

class Visits {
 public:
  struct Deed {
    const Site* site = nullptr;
    std::uint64_t block = 0;
    unsigned thread = 0;
    Time time = 0;
  };

  /// Of a whole cluster.
  struct Record {
    void clear();

    /// Set once a block has touched another's memory.
    const machine::Cluster* cluster = nullptr;
    /// By the barrier's address.
    std::map<Address, Deed> initialisations;
    /// The last, by the barrier's address, the block and the thread.
    std::map<std::tuple<Address, std::uint64_t, unsigned>, Deed> arrivals;
  };

  Visits(BlockOrder& order, Tally& tally, Record& record)
      : order_(order), tally_(tally), record_(record) {}

  /// For another block's memory.
  void access(const AccessEvent& event, const Site& site);
  /// For an mbarrier, before the order hears of it.
  void meet(const machine::BarrierEvent& event);
  /// Once the cluster has run.
  void check_exit(const machine::Block& block, const SharedStamps& stamps, unsigned time_bits);

 private:
  void note(const char* moment, const Deed& deed, const machine::Block& owner, Address offset,
            const char* advice, const Site* other = nullptr);

  BlockOrder& order_;
  Tally& tally_;
  Record& record_;
};

}  // namespace samebrot::checks
