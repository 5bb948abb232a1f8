// Hears of a series of blocks, and passes each event to the checks that have a use for it.
#pragma once

#include <array>
#include <memory>

#include "checks/async_copies.hpp"
#include "checks/barriers.hpp"
#include "checks/footprint_notes.hpp"
#include "checks/shared_races.hpp"
#include "checks/unwritten.hpp"
#include "checks/visits.hpp"

namespace samebrot::checks {

class BlockChecks;
class LaunchChecks;

/// What the checks of a cluster's blocks share. The vectors have an entry for each rank.
struct ClusterShadow {
  ClusterOrder order;
  std::vector<SharedStamps> stamps;
  std::vector<SharedCauses> causes;
  AsyncCopies::Barriers copies;
  Visits::Record visits;
  /// Those that the launch uses.
  std::vector<BlockChecks*> checks;
};

class BlockChecks final : public machine::KernelListener {
 public:
  static constexpr machine::Wants all_wants{
      .reads = true, .writes = true, .early_stores = true, .loads_together = true, .order = true};

  BlockChecks(ClusterShadow& of, unsigned rank);

  void start_launch(LaunchChecks& launch);
  void end_launch();

  ClusterShadow& cluster;
  Tally tally;
  FootprintNotes footprint;

 private:
  struct Region {
    std::shared_ptr<Buffer> buffer;
    Address first = 0;
    std::uint64_t size = 0;
    std::byte* bytes = nullptr;
    /// If not, its reads need no stamps.
    bool may_be_written = false;
  };

  void block_starts(std::uint64_t block, std::array<std::uint32_t, 3> index) override;
  void block_ends(std::uint64_t block) override;
  void accessed(const AccessEvent& event) override;
  bool loaded(const machine::LoadsEvent* events, std::size_t count) override;
  void fenced(const WarpEvent& event) override;
  void met_barrier(const machine::BarrierEvent& event) override;
  void barrier_opens(std::uint32_t number, std::uint32_t warps, bool all) override;
  void cluster_barrier_opens() override { cluster.order.own_barrier.complete_phase(); }
  void minded_copies(const machine::AsyncEvent& event) override;
  void entered(const WarpEvent& event) override { unwritten_.enter(event); }
  void passed(const WarpEvent& event, std::uint32_t from, std::uint32_t to,
              std::uint32_t size) override {
    unwritten_.pass(event, from, to, size);
  }
  void leaving(const WarpEvent& event) override;
  void stepping(const WarpEvent& event) override { values_.step(event); }
  void allocated(const WarpEvent& event, Address first, std::uint64_t size) override;
  void freeing(const WarpEvent& event, Address first) override;

  void forget_block();
  /// Whether all that they have read is defined.
  bool are_known(const machine::LoadsEvent& loads);
  void take_loads(const machine::LoadsEvent& loads);
  void access_global(const AccessEvent& event, const Site& site);
  void access_region(const AccessEvent& event, const Site& site, std::span<const Run> runs,
                     Region& region);
  /// Null for an address that the machine is about to stop at.
  Region* region_of(const machine::Step& step, Address address);
  bool find_region(Address address, std::uint8_t& number);

  unsigned rank_;
  LaunchChecks* launch_ = nullptr;
  bool is_in_block_ = false;
  std::array<Region, 16> regions_;
  std::size_t regions_found_ = 0;
  /// Which of those a step has used last, by a hash of the step.
  std::array<std::uint8_t, 256> last_regions_{};
  Runs runs_;
  Arena arena_;
  BlockOrder order_{cluster.order};
  BlockRaces races_{order_, tally, arena_, cluster.stamps, rank_};
  SharedRaces shared_{order_, races_};
  AsyncCopies copies_{races_, cluster.copies};
  Visits visits_{order_, tally, cluster.visits};
  BarrierChecks barriers_{tally};
  UnknownValues values_{tally};
  UnwrittenMemory unwritten_{values_, cluster.causes, rank_};
};

}  // namespace samebrot::checks
