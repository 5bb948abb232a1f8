// What a run on a GPU records of managed and pinned memory: all that a launch could write, after
// that launch and when the host next waits. Only a survey finds out what the host reads of it.
#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <set>
#include <span>

#include "tracer/buffers.hpp"
#include "tracer/history.hpp"
#include "tracer/real.hpp"

namespace samebrot::tracer {

/// What the host has waited for.
struct Wait {
  /// Nothing if it is the whole device.
  std::optional<Handle> stream{};
  /// It only asked, so another run may find the work not yet done.
  bool is_query = false;
};

class Waits {
 public:
  explicit Waits(Buffers& buffers) : buffers_(buffers) {}

  /// Before any launch.
  void launching();
  /// After one that is not surveyed.
  void launched(Handle stream, const Targets& targets);
  /// The work that was last queued on the stream may write these.
  void may_write(std::span<Buffer* const> written, Handle stream);
  void waited(const Wait& wait);
  /// The host may have read it, and is about to free it.
  void ending(Buffer& buffer);
  /// The device is about to be reset.
  void resetting() { history_ = {}; }

 private:
  /// A closed library's writes cannot be told from the host's.
  void note_library_writes();
  /// True if a survey finds any.
  bool note_library_writes(Buffer& buffer);
  std::uint64_t digest(const Buffer& buffer);
  /// False if no work has written it since the last look.
  bool look(Buffer& buffer, bool may_race);

  Buffers& buffers_;
  History history_;
  std::chrono::microseconds patience_ = std::chrono::seconds(1);
  /// Streams whose kernels may still be writing.
  std::set<Handle> busy_;
  bool have_threads_launched_ = false;
};

}  // namespace samebrot::tracer
