// The program's device memory, as far as the tracer knows it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "trace/byte_set.hpp"
#include "trace/format.hpp"
#include "trace/pointers.hpp"

namespace samebrot::tracer {

struct Buffer {
  /// The host can read the last two with no call, so no copy shows that it has.
  enum class Kind : std::uint8_t { device, managed, pinned };

  std::uint64_t address = 0, size = 0;
  Kind kind = Kind::device;
  /// As in "allocation 3", or "variable " and a symbol.
  std::string name;
  bool is_variable = false;

  /// Whether a launch may have written it since the host last could look; and how often it could.
  bool fresh = false;
  std::uint64_t looks = 0;

  // In a survey.
  /// The bytes that kernels have written, and the host has not written since.
  trace::ByteSet written;
  /// What the running launch has touched. A GPU shows only the words that change.
  trace::ByteSet launch_read, launch_written;
  /// On a GPU, its bytes when they were last compared.
  std::vector<std::byte> snapshot;
};

class Buffers {
 public:
  Buffer& add(std::uint64_t address, std::uint64_t size, Buffer::Kind kind);
  Buffer& add_variable(std::uint64_t address, std::uint64_t size, Buffer::Kind kind,
                       const std::string& symbol);
  void remove(const Buffer& buffer);
  /// The one that holds this byte, or null.
  Buffer* find(std::uint64_t address);
  std::map<std::uint64_t, Buffer>& all() { return all_; }
  /// Whether the host has had managed or pinned memory.
  [[nodiscard]] bool any_shared() const { return any_shared_; }

  /// Every address that a pointer could hold, on the host or the device.
  std::span<const trace::AddressRange> pointer_ranges();

 private:
  std::map<std::uint64_t, Buffer> all_;
  Buffer* recent_ = nullptr;
  std::map<Buffer::Kind, std::uint64_t> counts_;
  bool any_shared_ = false;
  std::vector<trace::AddressRange> host_ranges_, ranges_;
  std::uint64_t uses_of_host_ranges_ = 0;
};

/// The whole buffer's bytes, a part at a time.
std::uint64_t plain_digest(const Buffer& buffer);

/// Sets the last two digests, for the bytes of `chosen` from `first` up to `end`.
void take_written_digests(const Buffer& buffer, const trace::ByteSet& chosen, std::uint64_t first,
                          std::uint64_t end, Buffers& buffers, trace::Digests& digests);

/// On a GPU: the words that have changed since the last call.
trace::ByteSet take_changes(Buffer& buffer);

}  // namespace samebrot::tracer
