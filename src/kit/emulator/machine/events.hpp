// What a launch tells its listeners, a warp at a time. One may be in another library, with a C++
// runtime of its own, so only plain values pass through here, and no exception.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "machine/memory.hpp"
#include "ptx/opcode.hpp"

namespace samebrot::machine {

struct Frame;
struct Step;
struct Warp;

/// Of a kernel.
struct Parameter {
  std::uint32_t offset = 0, size = 0;
};

constexpr unsigned first_lane(std::uint32_t lanes) {
  return static_cast<unsigned>(std::countr_zero(lanes));
}

template <class Visit>
void for_each_lane(std::uint32_t lanes, Visit&& visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(first_lane(lanes));
}

/// Where an address points. A function's parameters count as local, and a generic address of
/// constant memory as global.
enum class Space : std::uint8_t { generic, global, shared, local, parameter, constant };

/// An instruction, as one call has reached it.
struct Site {
  /// From 0, in the order in which the launch's listeners first ask.
  std::uint32_t number = 0;
  const char *opcode = "", *file = "";
  /// 0 where the PTX gives it none.
  std::uint64_t line = 0;
};

/// Answers what an event does not hold.
class Inspector {
 public:
  virtual Site site_of(const Frame& frame, const Step& step) = 0;
  virtual bool copy_stored(const Frame& frame, const Step& step, unsigned lane, std::uint32_t size,
                           std::byte* bytes) = 0;

 protected:
  ~Inspector() = default;
};

/// Some lanes of a warp, at one instruction. The arrays of an event have a value for each of them.
struct WarpEvent {
  /// It takes a search, so ask only when it matters.
  [[nodiscard]] Site site() const { return inspector->site_of(*frame, *step); }

  /// The block's turn in the launch, and the warp's place in the block.
  std::uint64_t block = 0;
  std::uint32_t warp = 0, lanes = 0;
  ptx::Ordering ordering = ptx::Ordering::weak;
  ptx::ThreadScope scope = ptx::ThreadScope::none;

  Inspector* inspector = nullptr;
  const Frame* frame = nullptr;
  const Step* step = nullptr;
  /// For listeners in the emulator's own library.
  const Warp* state = nullptr;
};

/// One for each lane. They are in rows, each of which has a base, and mostly a row is one lane.
struct LaneAddresses {
  LaneAddresses(const Address* each = nullptr) : bases(each) {}

  Address operator[](unsigned lane) const {
    return bases[lane >> row_bits] + offset + (lane & last_column()) * stride;
  }
  [[nodiscard]] unsigned last_column() const { return (1U << row_bits) - 1; }

  const Address* bases;
  Address offset = 0;
  /// From one lane of a row to the next.
  std::uint64_t stride = 0;
  unsigned row_bits = 0;
};

/// It comes once the access has been checked and made. A kernel's parameters are mostly read as
/// constants, with no event.
struct AccessEvent : WarpEvent {
  enum class Kind : std::uint8_t { load, store, atomic };
  /// For a lane. Only the pieces of a bulk copy have more than 32.
  static constexpr std::uint32_t most_bytes = 128;

  /// What the lane gave a plain store, which the host may have overwritten since. False for any
  /// other access.
  bool copy_stored(unsigned lane, std::byte* bytes) const {
    return inspector->copy_stored(*frame, *step, lane, size, bytes);
  }

  Kind kind = Kind::load;
  /// Never generic, and constant memory counts as global.
  Space space = Space::global;
  std::uint32_t size = 0;
  /// In any space but the global, an offset.
  LaneAddresses addresses;
  /// For an atomic or a copy, the lanes that have left the bytes as they were.
  std::uint32_t unchanged = 0;
  /// In shared memory, the rank of the block that has it.
  std::uint32_t owner = 0;
};

/// Weak loads from one address register. It is the event of the one with the least displacement.
struct LoadsEvent : AccessEvent {
  /// In the order of their displacements.
  const Step* const* steps = nullptr;
  std::uint32_t count = 0;
  /// From the least displacement to the greatest.
  std::uint64_t reach = 0;
  /// Whether a lane reads every byte between.
  bool is_gapless = false;
};

struct BarrierEvent : WarpEvent {
  enum class Kind : std::uint8_t {
    /// One of the block's sixteen, or after those a warpgroup's, whose `number` is given.
    block,
    /// A shuffle, a vote or __syncwarp, with each lane's mask in `members`.
    warp,
    /// An mbarrier, at each lane's address of shared memory in `addresses`.
    memory,
    /// The one of the whole cluster, which tells of lanes that arrive and that pass.
    cluster,
  };
  /// A block's barrier tells only of arrivals, and then of barrier_opens(). A warp's tells only of
  /// lanes that pass, once all have arrived.
  enum class Deed : std::uint8_t { initialises, arrives, completes_phase, passes };

  Kind kind = Kind::block;
  Deed deed = Deed::arrives;
  std::uint32_t number = 0;
  const std::uint32_t* members = nullptr;
  const Address* addresses = nullptr;
  /// For a warp's: all the lanes that pass, at whatever instruction.
  std::uint32_t present = 0;
  /// For a shuffle: the lane from which each reads.
  const std::uint8_t* sources = nullptr;
};

/// What a lane does about the asynchronous copies that it has begun.
struct AsyncEvent : WarpEvent {
  enum class Deed : std::uint8_t {
    commits,
    /// For all but the latest `groups`.
    waits,
    /// The mbarrier at each lane's address in `addresses` is to tell of their end.
    hands_over,
  };

  /// The last is what wgmma reads of shared memory.
  enum class Kind : std::uint8_t { plain, bulk, matrix };

  Deed deed = Deed::commits;
  Kind kind = Kind::plain;
  std::uint32_t groups = 0;
  const Address* addresses = nullptr;
};

/// An instruction that has made one value.
struct ComputeEvent : WarpEvent {
  /// 16, 32 or 64 if that is a float, and otherwise 0.
  std::uint16_t float_bits = 0;
  std::array<std::uint64_t, 32> results{};
  std::array<std::array<std::uint64_t, 3>, 32> sources{};
};

/// What nobody wants costs nothing.
struct Wants {
  /// `writes` takes in atomics.
  bool reads = false, writes = false, only_global = false;
  /// A plain store is heard before it is checked or made, and not after.
  bool early_stores = false;
  /// It has loaded(), through which weak loads may then come.
  bool loads_together = false;
  /// Fences, barriers, calls, exits, a kernel's malloc and free, and each block's start and end.
  bool order = false;
  /// For the blocks that follows() chooses.
  bool computations = false;
  /// How many instructions each block's warps have taken.
  bool counts = false;
  /// Otherwise events come from all the host's threads at once, though a cluster's from one at
  /// a time.
  bool one_thread = false;
  /// Each lane's access is an event, which comes before the next lane's is made.
  bool lane_by_lane = false;
};

class KernelListener {
 public:
  /// Returns who is to hear of a series of blocks, which run one after another and have one rank in
  /// their clusters. The ranks are asked for in order, with the answer for rank 0 if there is one.
  virtual KernelListener& for_blocks(KernelListener* /*of_rank_zero*/) { return *this; }

  /// A cluster's blocks all start before any runs, and end after all have run.
  virtual void block_starts(std::uint64_t /*block*/, std::array<std::uint32_t, 3> /*index*/) {}
  virtual void block_ends(std::uint64_t /*block*/) {}
  /// Once for each warp that reaches one, and not for those that the decoder has folded away.
  virtual void counted(std::uint64_t /*block*/, std::uint64_t /*instructions*/) {}
  virtual void accessed(const AccessEvent& /*event*/) {}
  /// Loads that a warp has made with no other event between. If it is to be traced for one of them,
  /// this must take note of none and return false: they are then made again, one by one.
  virtual bool loaded(const LoadsEvent* /*events*/, std::size_t /*count*/) { return false; }
  virtual void fenced(const WarpEvent& /*event*/) {}
  virtual void met_barrier(const BarrierEvent& /*event*/) {}
  /// The warps that go on, a bit each, and whether those are all that have not exited.
  virtual void barrier_opens(std::uint32_t /*number*/, std::uint32_t /*warps*/, bool /*all*/) {}
  /// Told for rank 0 alone.
  virtual void cluster_barrier_opens() {}
  virtual void minded_copies(const AsyncEvent& /*event*/) {}
  /// The event's frame is the new one.
  virtual void entered(const WarpEvent& /*event*/) {}
  /// A call or a return has copied a parameter, in local memory. Only for a warp that is traced.
  virtual void passed(const WarpEvent& /*event*/, std::uint32_t /*from*/, std::uint32_t /*to*/,
                      std::uint32_t /*size*/) {}
  /// At an exit, and before that at a branch which leads straight to one.
  virtual void leaving(const WarpEvent& /*event*/) {}
  /// Before each step of a warp that is traced, with the lanes that its guard has yet to choose
  /// from.
  virtual void stepping(const WarpEvent& /*event*/) {}
  /// By one lane's malloc, and before one lane's free.
  virtual void allocated(const WarpEvent& /*event*/, Address /*first*/, std::uint64_t /*size*/) {}
  virtual void freeing(const WarpEvent& /*event*/, Address /*first*/) {}
  /// The blocks are those of a cluster.
  virtual bool follows(std::uint64_t /*first_block*/, unsigned /*count*/) { return true; }
  virtual void computed(const ComputeEvent& /*event*/) {}

  Wants wants;

 protected:
  ~KernelListener() = default;
};

}  // namespace samebrot::machine
