// The program's device memory, as far as the tracer knows it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "trace/byte_set.hpp"
#include "trace/format.hpp"
#include "trace/pointers.hpp"
#include "tracer/exposure.hpp"

namespace samebrot::tracer {

struct Buffer {
  /// The host can read all but the first with no call, so no copy shows that it has.
  enum class Kind : std::uint8_t { device, managed, pinned, registered };

  [[nodiscard]] bool holds(std::uint64_t byte) const { return byte - address < size; }
  [[nodiscard]] std::uint64_t last_address() const { return address + size - 1; }
  /// The host can reach them unless it is device memory.
  [[nodiscard]] std::span<std::byte> bytes() const {
    return {reinterpret_cast<std::byte*>(address), size};  // NOLINT(performance-no-int-to-ptr)
  }
  [[nodiscard]] bool is_pinned() const { return kind >= Kind::pinned; }
  /// Whether this thread's kernels may write managed or pinned memory that is no argument of
  /// theirs.
  [[nodiscard]] bool is_in_reach() const;

  std::uint64_t address = 0, size = 0;
  Kind kind = Kind::device;
  /// As in "allocation 3", or "variable " and a symbol.
  std::string name;
  bool is_variable = false;

  /// The thread that allocated it, until its address is uploaded, or another finds it in memory.
  trace::Key host_thread = 0;
  /// Whether the device has been given its address.
  bool is_pointed_at = false;

  /// On a GPU, whether a launch may have written it since the host last waited.
  bool fresh = false;
  /// In the emulator, by the running launch.
  std::vector<std::uint8_t> is_chunk_stored;
  Exposure exposure;

  // In a survey.
  /// The bytes that kernels have written, and the host has not written since.
  trace::ByteSet written;
  /// What the running launch has touched. A GPU shows only the words that change.
  trace::ByteSet launch_read, launch_written;
  /// On a GPU, its bytes when they were last compared.
  std::vector<std::byte> snapshot;
};

/// Unlike that of their addresses, this order is the same in both builds.
struct ByName {
  bool operator()(const Buffer* a, const Buffer* b) const {
    return std::forward_as_tuple(a->name.size(), a->name, a->address) <
           std::forward_as_tuple(b->name.size(), b->name, b->address);
  }
};

/// The buffers that a launch's parameters point into, with the name of the first that does.
using Targets = std::map<Buffer*, std::string>;

class Buffers {
 public:
  Buffer& add(std::uint64_t address, std::uint64_t size, Buffer::Kind kind, bool is_graphs);
  Buffer& add_variable(std::uint64_t address, std::uint64_t size, Buffer::Kind kind,
                       const std::string& symbol);
  void remove(Buffer& buffer);
  /// For one that is gone already.
  void forget(Buffer& buffer);
  /// The one that holds this byte, or null.
  Buffer* find(std::uint64_t address);
  /// The same, but slower, for several threads at once.
  Buffer* look_up(std::uint64_t address);
  std::map<std::uint64_t, Buffer>& all() { return all_; }
  /// Those that are managed or pinned.
  [[nodiscard]] const std::set<Buffer*, ByName>& shared() const { return shared_; }
  [[nodiscard]] bool any_shared() const { return !shared_.empty(); }

  /// Before the device uses any of those, or one: notes which the host has touched meanwhile.
  void note_looks();
  void note_looks_around(const Buffer& used);
  /// Where a touch would leave no sign.
  void assume_looks();

  enum class Source : std::uint8_t { arguments, upload, memory };
  /// For bytes that the device can read: brings in reach the buffers that they point into.
  void note_pointers_in(std::span<const std::byte> bytes, Source source);

  /// Every address that a pointer could hold, on the host or the device.
  std::span<const trace::AddressRange> pointer_ranges();

 private:
  Buffer& insert(std::uint64_t address, std::uint64_t size, Buffer::Kind kind, std::string name,
                 bool is_variable);

  std::map<std::uint64_t, Buffer> all_;
  std::set<Buffer*, ByName> shared_;
  Buffer* recent_ = nullptr;
  std::map<std::pair<trace::Key, std::size_t>, std::uint64_t> counts_;
  std::vector<trace::AddressRange> host_ranges_, ranges_;
  std::uint64_t uses_of_host_ranges_ = 0;
};

/// Of the whole buffer, whose pointers are noted too.
std::uint64_t plain_digest(const Buffer& buffer, Buffers& buffers);

/// Its bytes in the emulator, and on a GPU its snapshot.
std::span<const std::byte> known_bytes(const Buffer& buffer);

/// Adds to the last two digests those of the bytes in `chosen`, from `first` up to `end`.
void add_written_digests(std::span<const std::byte> bytes, const trace::ByteSet& chosen,
                         std::uint64_t first, std::uint64_t end, Buffers& buffers,
                         std::span<const trace::AddressRange> pointers, trace::Digests& digests);

/// In a survey on a GPU. Copies from the host are known, so other changes to device memory are a
/// library's, and count as written.
void note_library_work(Buffer& buffer);

/// On a GPU: the words that have changed since the last call.
trace::ByteSet take_changes(Buffer& buffer);

}  // namespace samebrot::tracer
