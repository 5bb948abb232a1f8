// A GPU does not say which managed or pinned memory the host reads. So all that a launch could
// write counts as read, each time the host waits.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <span>

#include "tracer/buffers.hpp"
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

  /// After a launch that is not surveyed.
  void launched(Handle stream, const Targets& targets);
  void waited(const Wait& wait);
  /// A closed library's writes to managed memory cannot be told from the host's, so both count.
  void note_library_writes();
  /// The host may have read it, and is about to free it.
  void ending(Buffer& buffer);

 private:
  void look(Buffer& buffer, bool is_query);

  Buffers& buffers_;
  /// Streams whose kernels may still be writing.
  std::set<Handle> busy_;
  bool have_threads_launched_ = false;
};

}  // namespace samebrot::tracer
