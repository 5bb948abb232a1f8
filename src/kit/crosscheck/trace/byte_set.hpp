// A set of offsets in a buffer, which takes memory only near its members.
#pragma once

#include <bitset>
#include <cstdint>
#include <filesystem>
#include <map>
#include <vector>

namespace samebrot::trace {

class ByteSet {
 public:
  static constexpr std::uint64_t chunk_bytes = 4096;
  using Chunk = std::bitset<chunk_bytes>;
  struct Run {
    std::uint64_t offset = 0, size = 0;
  };

  ByteSet() = default;
  ByteSet(const ByteSet&) = delete;
  ByteSet& operator=(const ByteSet&) = delete;
  ByteSet(ByteSet&& other) noexcept { swap(other); }
  ByteSet& operator=(ByteSet&& other) noexcept {
    swap(other);
    return *this;
  }

  void add(std::uint64_t offset, std::uint64_t size) { assign(offset, size, true); }
  void remove(std::uint64_t offset, std::uint64_t size) { assign(offset, size, false); }
  void add(const ByteSet& other);
  void remove(const ByteSet& other);
  [[nodiscard]] bool has_any(std::uint64_t offset, std::uint64_t size) const;
  /// Its members in that range, with offsets from the range's start.
  [[nodiscard]] std::vector<Run> runs(std::uint64_t offset, std::uint64_t size) const;
  /// By their number. Some may be empty.
  [[nodiscard]] const std::map<std::uint64_t, Chunk>& chunks() const { return chunks_; }

  void save(const std::filesystem::path& file) const;
  /// Empty if there is no such file.
  static ByteSet load(const std::filesystem::path& file);

 private:
  void assign(std::uint64_t offset, std::uint64_t size, bool value);
  void swap(ByteSet& other) noexcept;

  std::map<std::uint64_t, Chunk> chunks_;
  /// The last one that was changed.
  std::pair<const std::uint64_t, Chunk>* recent_ = nullptr;
};

}  // namespace samebrot::trace
