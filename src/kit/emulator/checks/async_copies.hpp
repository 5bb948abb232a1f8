// The copies of a block that have yet to be waited for. The machine makes each at once, and a GPU
// at any time up to that wait, so until then their bytes in shared memory race with every access.
// What wgmma reads counts as a copy too.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "checks/races.hpp"

namespace samebrot::checks {

class AsyncCopies {
 public:
  struct Copy {
    unsigned owner = 0;
    std::uint32_t offset = 0, size = 0;
    unsigned thread = 0;
    /// How many groups its thread had committed before it.
    std::uint32_t group = 0;
    bool is_bulk = false;
  };
  using Copies = std::vector<Copy>;

  struct Barrier {
    Copies expected, complete;
  };
  /// The mbarriers of a whole cluster.
  using Barriers = std::map<Address, Barrier>;

  AsyncCopies(BlockRaces& races, Barriers& barriers) : races_(races), barriers_(barriers) {}

  /// For a copy's side in shared memory.
  void begin(const AccessEvent& event, const Site& site);
  /// Whether a thread copies to bytes that an earlier group of its own may still be filling.
  bool overtakes(const AccessEvent& event);
  void mind(const machine::AsyncEvent& event);
  /// Returns the lanes that are the first to see bulk copies end.
  Mask meet(const machine::BarrierEvent& event);
  void end_block();

 private:
  /// A thread has one for each way to copy.
  struct Queue {
    Copies copies;
    std::uint32_t groups = 0;
  };
  /// The first are the kinds of an AsyncEvent.
  enum Way : std::uint8_t { plain, bulk_store, matrix, bulk_load, ways };

  Queue& queue_of(const WarpEvent& event, unsigned lane, Way way);
  template <class Choose>
  void land(Copies& copies, bool is_now, const Choose& has_ended);

  BlockRaces& races_;
  std::vector<Queue> queues_;
  Barriers& barriers_;
};

}  // namespace samebrot::checks
