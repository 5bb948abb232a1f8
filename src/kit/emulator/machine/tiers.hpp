// When a routine is worth compiling, and worth compiling again with fewer guesses. Results never
// depend on that.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "machine/native.hpp"

namespace samebrot::machine {

struct Block;

/// What all launches and host threads know of one variant of a routine.
struct Career {
  Variant variant;
  /// Steps that the interpreter has taken since it was last compiled.
  std::uint64_t steps = 0;
  /// For each step: how often it has been a culprit, and whether it has been found uncommon.
  std::vector<std::uint32_t> blame{};
  std::vector<bool> uncommon{};
  bool is_being_compiled = false, has_failed = false;
  /// The last is the best. Frames may still be packed for the others.
  std::vector<std::unique_ptr<NativeCode>> codes{};
};

struct Careers {
  std::mutex mutex;
  std::deque<Career> of_variants;
};

/// One host thread's view of a routine, in one launch.
class Tier {
 public:
  /// The best that there is by now, or null.
  const NativeCode* code(Block& block, const Routine& routine) {
    if (steps_ >= due_) [[unlikely]]
      review(block, routine);
    return code_;
  }

  void note_interpreted(std::uint64_t steps) { steps_ += steps; }
  /// `work` is Block::native_work.
  void note_giving_up(const NativeCode::Exit& exit, std::uint64_t work);
  /// As its launch ends.
  void hand_in(const Routine& routine);

 private:
  void review(Block& block, const Routine& routine);
  void add_to_career(const Routine& routine);

  const NativeCode* code_ = nullptr;
  Career* career_ = nullptr;
  /// Since the last review, and in all of this launch with the same code.
  std::uint64_t steps_ = 0, due_ = 0, steps_in_launch_ = 0;
  /// The latest run of exits that came too often, and the work at the last of them.
  std::vector<const NativeCode::Exit*> failures_;
  std::uint64_t work_ = 0;
};

}  // namespace samebrot::machine
