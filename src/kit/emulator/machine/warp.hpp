// Thirty-two threads. Those at one step of one frame take it together; the others wait their turn.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "machine/frame.hpp"
#include "machine/launch.hpp"

namespace samebrot::machine {

struct Block;

/// Turns are counted in loops, never in time, so that every run takes the same ones.
constexpr std::int32_t repeats_in_a_turn = 16384;
/// After so many with no store, a loop is taken for a wait.
constexpr std::uint32_t polls_of_a_spin = 64;

/// Thrown to end the launch.
struct Stop {
  Outcome::Kind kind = Outcome::Kind::fault;
  std::string message;
  ptx::SourcePosition position{};
};

struct Group {
  enum class Wait : std::uint8_t {
    none,
    /// It spins, and lets the warp's other lanes run first.
    politely,
    /// For the other lanes of a shuffle, vote or the like.
    lanes,
    barrier,
    cluster,
  };

  Group() = default;
  Group(Frame* in, const Step* at, Mask those, Wait for_what = Wait::none)
      : frame(in), step(at), lanes(those), wait(for_what) {}

  Frame* frame = nullptr;
  const Step* step = nullptr;
  Mask lanes = 0;
  Wait wait = Wait::none;
};

template <class Value>
Value* operand_in(Frame& frame, const Step& step, unsigned index) {
  return reinterpret_cast<Value*>(frame.registers() + step.at[index]);
}

inline void set_lanes(Mask& predicate_register, Mask lanes, Mask values) {
  predicate_register = (predicate_register & ~lanes) | (values & lanes);
}

/// Each lane's local memory, which grows with the calls.
class LocalMemory {
 public:
  /// No variable has a lower address, so that a null pointer is caught.
  static constexpr std::uint32_t start = 64;

  void clear() {
    if (used_ != 0) clear_used();
  }
  void extend_to(std::uint32_t end);
  [[nodiscard]] std::byte* at(unsigned lane, std::uint32_t address) {
    return bytes_.data() + lane * stride_ + (address - start);
  }
  [[nodiscard]] std::size_t stride() const { return stride_; }

 private:
  void clear_used();

  std::vector<std::byte> bytes_;
  std::size_t stride_ = 0, used_ = 0;
};

struct Warp {
  /// Sets all its threads at the kernel's first step.
  void start();
  /// Runs until its lanes all wait or have exited, or until other warps are due. False if none of
  /// them could run.
  bool run();
  /// Its two halves. `attempt` is what has come of the turn so far.
  void begin_turn() {
    repeats_left = repeats_in_a_turn;
    polled = false;
  }
  bool take_turns(Attempt attempt);

  /// An operand of the running step, lane by lane. An action whose steps can have more operands
  /// than Step::at holds must say so.
  template <class Value, bool may_be_long = false>
  [[nodiscard]] Value* operand(const Step& step, unsigned place) const {
    if constexpr (!may_be_long) return operand_in<Value>(*frame, step, place);
    return reinterpret_cast<Value*>(frame->registers() + operands_of(*frame->routine, step)[place]);
  }

  /// A look at memory that others may change, or at the clock. A loop that makes many and changes
  /// nothing is taken for a wait. One that is known to have failed counts for more.
  void note_poll(bool failed = false) {
    idle_polls += failed ? 16 : 1;
    polled = true;
  }
  void give_way() { repeats_left = 0; }

  /// Throws Stop, naming the kernel, this lane's thread and the source line.
  [[noreturn]] void stop(Outcome::Kind kind, const Step& step, unsigned lane,
                         const std::string& problem) const;

  Block* block = nullptr;
  unsigned index = 0;
  std::array<std::array<std::uint32_t, warp_size>, 3> thread_index{};
  /// The last warp of a block may have fewer than 32 threads.
  Mask lanes_in_block = 0;
  bool started = false;
  Mask alive = 0, waiting_for_lanes = 0, at_barrier = 0;
  /// Those that have arrived at the cluster's barrier: since it opened, and since they waited
  /// there.
  Mask at_cluster_barrier = 0, owes_cluster_wait = 0;
  /// All but the running group.
  std::vector<Group> groups;
  /// The running group's.
  Frame* frame = nullptr;
  LocalMemory local;
  NativeLink link;
  std::int32_t repeats_left = 0;
  std::uint32_t idle_polls = 0;
  bool polled = false;
  /// Whether it has waited in vain at an mbarrier since it last passed one of its block's barriers.
  bool has_failed_wait = false;
  /// A listener sets it at any event of the warp, to hear of each of its steps from then on.
  mutable bool is_traced = false;
};

}  // namespace samebrot::machine
