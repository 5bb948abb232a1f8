// What the checks know of a kernel's code, which they keep from one launch to the next.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "checks/findings.hpp"
#include "checks/origins.hpp"
#include "checks/polls.hpp"
#include "machine/position.hpp"

namespace samebrot::checks {

using machine::AccessEvent, machine::Address, machine::Mask, machine::Space, machine::WarpEvent;
using machine::all_lanes, machine::first_lane, machine::for_each_lane, machine::lane_bit;
using machine::warp_size;

/// An instruction, as some calls have reached it.
struct Site {
  static constexpr unsigned number_bits = 14;

  std::uint32_t number = 0;
  machine::CallChain chain;
  const ptx::Opcode* opcode = nullptr;
  /// `none` for an access that is not strong: neither atomic nor volatile.
  ptx::ThreadScope scope = ptx::ThreadScope::none;
  /// Of a plain load or store, for each lane.
  std::uint32_t size = 0;
  bool is_atomic = false, is_copy = false, is_fetch = false;
  /// A copy, st.async, red.async or wgmma, which may take until it is waited for.
  bool is_async = false;
  /// Whether what it may write does not depend on what was there.
  bool stores = false;
  /// Whether it is strong, and the thread learns the value.
  bool observes = false;
  /// For a volatile load.
  Purpose purpose = Purpose::wait;
  /// The variable that its address must lie in, if that is in shared or in local memory.
  const Root *shared_variable = nullptr, *local_variable = nullptr;
  /// A plain load after which its thread has tried a compare-and-swap, which tests the value.
  mutable std::atomic<bool> guesses = false;
  /// A load of shared memory whose words SharedRaces has found worth marking one by one.
  mutable std::atomic<bool> is_marked_exactly = false;

  std::uint64_t path = 0;
  /// The same instruction, as other calls have reached it.
  const Site* next = nullptr;
  mutable std::optional<Place> place;
  mutable std::optional<bool> may_follow_return;

  /// Whether an mbarrier tells of its end. Its stamps are then that barrier's.
  [[nodiscard]] bool has_barrier() const {
    return is_async && !opcode->is(ptx::Op::cp_async, ptx::Op::bulk_store, ptx::Op::wgmma);
  }
  [[nodiscard]] bool is_strong() const { return scope != ptx::ThreadScope::none; }
};

/// Any thread may call any function.
class KernelSites {
 public:
  explicit KernelSites(const machine::Kernel& kernel);

  const Site& at(const machine::Frame& frame, const machine::Step& step) {
    const machine::Routine& routine = *frame.routine;
    std::atomic<const Site*>& first =
        by_step_[routine.index][static_cast<std::size_t>(&step - routine.steps.data())];
    for (const Site* site = first.load(std::memory_order_acquire); site; site = site->next) {
      if (site->path == frame.path) return *site;
    }
    return add(frame, step, first);
  }
  const Site& at(const WarpEvent& event) { return at(*event.frame, *event.step); }
  /// Those that come once the numbers have run out share the last, which has no line.
  const Site& operator[](std::uint32_t number) const {
    return *(*by_number_[number / sites_in_a_row])[number % sites_in_a_row];
  }
  const Place& place_of(const Site& site);
  /// False only if the source can be read, and the kernel has no `return` above this site.
  bool may_follow_return(const Site& site);
  /// Whether its atomics in global memory leave the same bits in any order.
  bool commutes();
  /// The shared variable at this offset, or null.
  [[nodiscard]] const Root* shared_variable_at(Address offset) const;

  const std::shared_ptr<const machine::KernelCode> code;
  const std::string symbol, name;
  const Origins origins;
  /// An arrival at an mbarrier or a cluster's barrier counts as one.
  bool has_strong_write = false;
  bool has_swap = false, has_barrier = false, has_atomic_and = false, has_fetch = false;
  bool has_cluster_barrier = false, has_system_fence = false;
  /// Whether a fence, or an access that acquires or releases, reaches other launches.
  bool has_wide_fence = false;
  /// Whether a fence or an access has the scope of a block or of a cluster.
  bool has_narrow_scope = false;
  /// Set once it has written to an allocation that `origins` did not foresee.
  std::atomic<bool> is_unpredictable = false;

 private:
  static constexpr std::uint32_t sites_in_a_row = 128, last_number = (1U << Site::number_bits) - 1;
  using Row = std::array<const Site*, sites_in_a_row>;

  const Site& add(const machine::Frame& frame, const machine::Step& step,
                  std::atomic<const Site*>& first);
  void give_number(Site& site, std::uint32_t number);

  std::mutex mutex_;
  std::deque<Site> sites_;
  Site nameless_;
  std::vector<std::vector<std::atomic<const Site*>>> by_step_;
  std::array<std::unique_ptr<Row>, (last_number + 1) / sites_in_a_row> by_number_;
  machine::Positions positions_;
  std::optional<bool> commutes_;
};

}  // namespace samebrot::checks
