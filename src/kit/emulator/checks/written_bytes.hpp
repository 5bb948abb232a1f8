// Which bytes of an allocation have been written.
#pragma once

#include <atomic>
#include <cstdint>

namespace samebrot::checks {

/// Calls visit(index of a word of 64 bits, those of its bits that are in the range).
template <class Visit>
void for_each_bit_word(std::uint64_t first, std::uint64_t count, const Visit& visit) {
  constexpr std::uint64_t all = ~std::uint64_t{0};
  const std::uint64_t last = first + count - 1;
  std::uint64_t bits = all << first % 64;
  for (std::uint64_t word = first / 64; word < last / 64; ++word, bits = all) visit(word, bits);
  visit(last / 64, bits & all >> (63 - last % 64));
}

/// A kernel's threads may all use it at once.
class WrittenBytes {
 public:
  WrittenBytes(std::uint64_t size, bool is_written);
  WrittenBytes(const WrittenBytes&) = delete;
  WrittenBytes& operator=(const WrittenBytes&) = delete;
  ~WrittenBytes();

  /// It may say no though they are.
  [[nodiscard]] bool are_all_written() const {
    return are_written_ && !has_exceptions_.load(std::memory_order_relaxed);
  }
  /// Whether all of them are written, or all unwritten.
  [[nodiscard]] bool are(bool written, std::uint64_t first, std::uint64_t count) const {
    if (!has_exceptions_.load(std::memory_order_relaxed)) return written == are_written_;
    const std::uint64_t wanted = written == are_written_ ? 0 : ~std::uint64_t{0};
    std::uint64_t others = 0;
    for_each_bit_word(first, count, [&](std::uint64_t word, std::uint64_t bits) {
      others |=
          (std::atomic_ref(exceptions_[word]).load(std::memory_order_relaxed) ^ wanted) & bits;
    });
    return others == 0;
  }

  void set(bool written, std::uint64_t first, std::uint64_t count);
  /// These three are for a command, which has the device to itself. The first lets
  /// are_all_written() know, and looks at each bit only once.
  void simplify();
  void fill(bool written, std::uint64_t first, std::uint64_t count);
  void copy(std::uint64_t first, const WrittenBytes& from, std::uint64_t from_first,
            std::uint64_t count);

 private:
  [[nodiscard]] std::uint64_t bitmap_bytes() const { return (size_ / 64 + 1) * 8; }
  void allocate();
  void release();

  std::uint64_t size_;
  /// All but the exceptions, so that a page of their bits costs nothing until it has one.
  bool are_written_;
  std::atomic<bool> has_exceptions_ = false;
  /// So many of the first bytes are written.
  std::atomic<std::uint64_t> sure_ = 0;
  std::uint64_t* exceptions_ = nullptr;
};

}  // namespace samebrot::checks
