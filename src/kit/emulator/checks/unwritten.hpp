// Which bytes of a block's memory hold nothing that a GPU defines. UnknownValues follows what is
// read from them.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "checks/buffers.hpp"
#include "checks/runs.hpp"
#include "checks/unknown_values.hpp"

namespace samebrot::checks {

/// Those of a block's shared memory. Nearly every byte is known, or has never been written.
class SharedCauses {
 public:
  /// So many of the first bytes are known, and no others.
  void start(std::size_t bytes, std::size_t known);

  [[nodiscard]] bool are_known(Address first, std::uint64_t count) const {
    const std::uint64_t last = first + count - 1;
    std::uint64_t bits = UINT64_MAX << first % 64;
    for (std::uint64_t word = first / 64; word < last / 64; ++word, bits = UINT64_MAX) {
      if ((bits & ~known_[word]) != 0) return false;
    }
    return (bits & ~known_[last / 64]) << (63 - last % 64) == 0;
  }
  [[nodiscard]] bool are_known(const AccessEvent& event) const;
  void make_known(Address first, std::uint64_t count) {
    for_each_bit_word(first, count,
                      [&](std::uint64_t word, std::uint64_t bits) { known_[word] |= bits; });
  }
  [[nodiscard]] Cause at(Address byte) const {
    return are_known(byte, 1) ? is_known : causes_.empty() ? never_written : causes_[byte];
  }
  void set(Address byte, Cause cause);

 private:
  std::vector<std::uint64_t> known_;
  /// For the other bytes. It is empty until one has a cause of its own.
  std::vector<Cause> causes_;
};

class UnwrittenMemory {
 public:
  /// `shared` has an entry for each block of the cluster.
  UnwrittenMemory(UnknownValues& values, std::vector<SharedCauses>& shared, unsigned rank)
      : values_(values), shared_(shared), rank_(rank) {}

  void start_block(const machine::KernelCode& code, std::size_t shared_bytes, unsigned warps);
  /// Comes first for each access.
  void begin(const AccessEvent& event, const Site& site);
  void access_own(const AccessEvent& event, const Site& site);
  void access_global(const AccessEvent& event, const Site& site, std::span<const Run> runs,
                     Buffer& buffer);
  /// If so, those two would do nothing.
  [[nodiscard]] bool are_known_in_shared(const machine::LoadsEvent& loads) const;
  static bool are_known(const machine::LoadsEvent& loads, const Buffer& buffer) {
    return !buffer.written || buffer.written->are_all_written() || are_written(loads, buffer);
  }
  void enter(const WarpEvent& event);
  void pass(const WarpEvent& event, std::uint32_t from, std::uint32_t to, std::uint32_t size);

 private:
  using Bytes = std::array<Cause, AccessEvent::most_bytes>;

  void access_bytes(const AccessEvent& event, const Site& site, const Run& run, Buffer& buffer);
  /// Acts on what one lane finds, and changes it to what that lane leaves.
  void access(const AccessEvent& event, const Site& site, unsigned lane, std::span<Cause> bytes);
  /// Whether the access is one that changes nothing here, or is done with that.
  bool settle_quickly(const AccessEvent& event);
  bool settle_in_shared(const AccessEvent& event);
  static bool are_written(const machine::LoadsEvent& loads, const Buffer& buffer);
  void drop_carried();
  void fit_local(unsigned warp, std::uint32_t end);
  void clear_frame(unsigned warp, Mask lanes, const machine::Routine& routine, std::uint32_t start);

  UnknownValues& values_;
  std::vector<SharedCauses>& shared_;
  unsigned rank_;
  /// For each warp, a word of each lane in turn.
  std::array<std::vector<Cause>, warp_size> local_;
  bool stores_unknown_ = false;
  /// What a copy has read, on its way to the store that follows.
  Bytes carried_{};
  bool carries_unknown_ = false;
  /// The last read of unwritten bytes, whose like mostly follows.
  Cause last_cause_ = is_known;
};

}  // namespace samebrot::checks
