// The stamps of a page of global memory, by sectors of eight words.
//
// A warp mostly touches whole sectors, with its lanes in a row. The first word's stamp then stands
// for all eight, and only other sectors get a stamp for each word.
#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <thread>

#include "checks/page_table.hpp"
#include "checks/stamp.hpp"

namespace samebrot::checks {

inline constexpr unsigned stamps_in_a_word = 3;

using SectorWords = std::array<Stamp, sector_bytes / 4>;

/// One of the three stamps of a sector's words.
class SectorStamp {
 public:
  SectorStamp() = default;
  explicit SectorStamp(SectorWords& words) : bits_(reinterpret_cast<std::uintptr_t>(&words)) {}
  /// For lanes of this size each, with the stamp that a whole word of the first would have, or 0.
  SectorStamp(Stamp first, std::uint32_t size)
      : bits_(first == 0 ? 0 : (first & ~shapes) | shape_of(size)) {}

  [[nodiscard]] bool is_empty() const { return bits_ == 0; }
  /// Whether it is empty, or was made with this size.
  [[nodiscard]] bool fits(std::uint32_t size) const {
    return is_empty() || (bits_ & shapes) == shape_of(size);
  }
  [[nodiscard]] Stamp first() const {
    return is_empty() ? 0 : (bits_ & ~shapes) | stamp::all_bytes;
  }
  /// The same for the sector that is so many lanes further.
  [[nodiscard]] SectorStamp after(unsigned lanes) const {
    SectorStamp next = *this;
    next.bits_ += stamp::for_thread(lanes);
    return next;
  }
  /// The bits in which two differ, if they have one shape. Otherwise all.
  [[nodiscard]] Stamp difference(SectorStamp other) const {
    return ((bits_ ^ other.bits_) & shapes) == 0 ? bits_ ^ other.bits_ : ~Stamp{0};
  }
  /// Null unless each word has its own.
  [[nodiscard]] SectorWords* words() const {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return (bits_ & shapes) == 0 ? reinterpret_cast<SectorWords*>(bits_) : nullptr;
  }
  [[nodiscard]] Stamp of_word(std::size_t word) const {
    if (is_empty()) return 0;
    if (SectorWords* const all = words())
      return std::atomic_ref((*all)[word]).load(std::memory_order_relaxed);
    const Stamp size_shift = (bits_ & shapes) - 1;
    return (first() | (size_shift < 2 ? stamp::spread : 0)) +
           (4 * word >> size_shift << stamp::thread_shift);
  }

 private:
  /// These bits are 0 in the address of its words.
  static constexpr Stamp shapes = stamp::all_bytes | stamp::spread;
  static_assert(shapes < Arena::line_bytes);

  static Stamp shape_of(std::uint32_t size) { return static_cast<Stamp>(std::bit_width(size)); }

  Stamp bits_ = 0;
};

/// Other threads may look at it while one holds its lock.
class PageStamps {
 public:
  using Sector = std::array<SectorStamp, stamps_in_a_word>;

  void lock() {
    while (is_locked_.test_and_set(std::memory_order_acquire)) std::this_thread::yield();
  }
  void unlock() { is_locked_.clear(std::memory_order_release); }

  [[nodiscard]] bool has_second_stamps() const {
    return rows_[1].load(std::memory_order_relaxed) != nullptr;
  }

  [[nodiscard]] Sector at(Address address) const {
    Sector sector;
    for (unsigned slot = 0; slot < stamps_in_a_word; ++slot) {
      if (const Row* row = rows_[slot].load(std::memory_order_acquire))
        sector[slot] = (*row)[index_of(address)].load(std::memory_order_acquire);
    }
    return sector;
  }

  using Row = std::array<std::atomic<SectorStamp>, page_bytes / sector_bytes>;

  /// Those of the sectors from this one on, if no word of the page has more than one. Else null.
  std::atomic<SectorStamp>* only_stamps(Address address, Arena& arena) {
    if (has_second_stamps() || rows_[2].load(std::memory_order_relaxed) != nullptr) return nullptr;
    return &row_of(0, arena)[index_of(address)];
  }

  /// Brings its first stamp into the cache.
  void fetch(Address address) const {
    if (const Row* row = rows_[0].load(std::memory_order_relaxed))
      static_cast<void>((*row)[index_of(address)].load(std::memory_order_relaxed));
  }

  void put(Address address, unsigned slot, SectorStamp stamp, Arena& arena) {
    row_of(slot, arena)[index_of(address)].store(stamp, std::memory_order_release);
  }

 private:
  Row& row_of(unsigned slot, Arena& arena) {
    Row* row = rows_[slot].load(std::memory_order_relaxed);
    if (row == nullptr) rows_[slot].store(row = &arena.make<Row>(), std::memory_order_release);
    return *row;
  }

  static std::size_t index_of(Address address) { return address % page_bytes / sector_bytes; }

  std::array<std::atomic<Row*>, stamps_in_a_word> rows_{};
  std::atomic_flag is_locked_;
};

}  // namespace samebrot::checks
