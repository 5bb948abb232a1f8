// What kernels have written to managed or pinned memory, where the host may read it with no call.
//
// Each write is recorded at once, as a read-back. In a survey that is taken back if the next write,
// or the buffer's end, comes before the host has looked.
#pragma once

#include <cstdint>
#include <map>
#include <span>

#include "trace/byte_set.hpp"
#include "trace/format.hpp"

namespace samebrot::tracer {

struct Buffer;
class Buffers;

class Exposure {
 public:
  /// In a survey, for a new buffer.
  void watch(const Buffer& buffer);

  /// `chunks` are the numbers of those that have changed.
  void record_write(Buffer& buffer, std::span<const std::uint64_t> chunks, Buffers& buffers);
  /// In a survey.
  void record_results(Buffer& buffer, const trace::ByteSet& written, Buffers& buffers);
  /// The host has been able to see all that was written so far.
  void show();
  /// Around the device's own use of the buffer, which is no look by the host.
  void before_use(const Buffer& buffer);
  void after_use(const Buffer& buffer);
  void end(const Buffer& buffer);

  [[nodiscard]] bool is_pending() const { return latest_ != nullptr; }

  /// In a survey, the bytes that kernels have written since the host last looked.
  trace::ByteSet unseen;
  /// Whether there were other threads when the device's last use began.
  bool has_company = false;

 private:
  void take_back(const Buffer& buffer);

  /// By the chunk, and their sums. The first kind is of the chunk's last write, seen or not.
  std::map<std::uint64_t, std::uint64_t> plain_;
  std::map<std::uint64_t, trace::Digests> masked_;
  trace::Digests sums_{1, 1, 1};
  /// The read-back that the host has not been seen to make.
  trace::Event* latest_ = nullptr;
  bool has_tripwire_ = false, may_have_missed_ = false;
};

}  // namespace samebrot::tracer
