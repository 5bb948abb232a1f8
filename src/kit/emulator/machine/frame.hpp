// One call of a routine by some lanes of a warp.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <vector>

#include "machine/launch.hpp"
#include "machine/native.hpp"

namespace samebrot::machine {

struct Frame {
  struct alignas(64) Line {
    std::array<std::byte, 64> bytes;
  };

  [[nodiscard]] std::byte* registers() { return reinterpret_cast<std::byte*>(lines.data()); }
  [[nodiscard]] const std::byte* registers() const {
    return reinterpret_cast<const std::byte*>(lines.data());
  }

  const Routine* routine = nullptr;
  std::vector<Line> lines;
  /// Both null for the kernel's own.
  Frame* caller = nullptr;
  const Step* call = nullptr;
  /// Lanes that make one call at different times share its frame, and can meet in it.
  std::vector<Frame*> callees;
  /// Those that are in it, or in a call from it.
  Mask lanes = 0;
  std::uint32_t depth = 0;
  /// A hash of the last few calls that led to it.
  std::uint64_t path = 0;
  /// Its part of each lane's local memory.
  std::uint32_t local_start = 0, local_end = 0;
  /// What it and its callers take of the stack on the card, without alloca.
  std::uint32_t stack_bytes = 0;
  /// What each lane has taken by alloca.
  std::array<std::uint32_t, warp_size> allocated{};
  /// Its registers have yet to be zeroed.
  bool is_new = true;

  /// Null unless it is packed. The lanes that the code last had were to go on at `packed_at`.
  const NativeCode* native = nullptr;
  const Step* packed_at = nullptr;
  Mask packed_lanes = 0;
  std::uint32_t packed_entry = 0;
  std::vector<std::uint64_t> packed;
  /// The code whose slots those are.
  const NativeCode* packed_for = nullptr;
  /// Where it has given up, if it has not been packed since.
  const NativeCode::Exit* last_failure = nullptr;
};

/// The `size` bytes that a lane gives a plain store, whose operands are its parts and then its
/// address. Those of `count` lanes follow each other.
void copy_stored(const Frame& frame, const Step& step, unsigned lane, std::uint32_t size,
                 std::byte* bytes, unsigned count = 1);

/// Keeps frames for reuse within one launch, so that their constants are written once.
class FramePool {
 public:
  FramePool(const KernelCode& code, const Launch& launch, unsigned rank)
      : code_(code),
        launch_(launch),
        own_shared_(shared_of_rank(rank)),
        spare_(code.routines.size()) {}

  /// The one that take() would give.
  Frame& next(const Routine& routine) {
    std::vector<Frame*>& spare = spare_[routine.index];
    return *(spare.empty() ? spare.emplace_back(&make(routine)) : spare.back());
  }
  Frame& take(const Routine& routine) {
    Frame& frame = next(routine);
    spare_[routine.index].pop_back();
    frame.is_new = true;
    frame.native = nullptr;
    return frame;
  }
  void give_back(Frame& frame) { spare_[frame.routine->index].push_back(&frame); }

 private:
  Frame& make(const Routine& routine);
  [[nodiscard]] std::uint64_t value_of(const Constant& constant) const;

  const KernelCode& code_;
  const Launch& launch_;
  Address own_shared_;
  std::deque<Frame> frames_;
  std::vector<std::vector<Frame*>> spare_;
};

}  // namespace samebrot::machine
