// Something for each page of global memory that a launch touches, found without a lock.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <type_traits>

#include "checks/arena.hpp"
#include "machine/memory.hpp"

namespace samebrot::checks {

inline constexpr std::uint64_t page_bytes = 4096, sector_bytes = 32;

/// It must be cleared before the arenas that hold its pages.
template <class Page>
class PageTable {
 public:
  PageTable() = default;
  PageTable(const PageTable&) = delete;
  PageTable& operator=(const PageTable&) = delete;
  ~PageTable() = default;

  Page& at(machine::Address address, Arena& arena) {
    const std::uint64_t page = address / page_bytes;
    std::atomic<Entry*>& slot =
        below(below(below(top_, page >> 27U), page >> 18U), page >> 9U).slots[page % fan_out];
    Entry* entry = slot.load(std::memory_order_acquire);
    return (entry != nullptr ? *entry : add(slot, page * page_bytes, arena)).page;
  }

  /// These two are for one thread. It calls visit(first address, page).
  template <class Visit>
  void for_each(const Visit& visit) {
    for (Entry* entry = latest_; entry != nullptr; entry = entry->earlier)
      visit(entry->first, entry->page);
  }

  /// The next launch is likely to need the same levels.
  void clear() {
    constexpr unsigned most_levels_kept = 1024;
    for (Entry* entry = latest_.exchange(nullptr); entry != nullptr; entry = entry->earlier)
      entry->slot->store(nullptr, std::memory_order_relaxed);
    if (levels_ <= most_levels_kept) return;
    top_.clear();
    levels_ = 0;
  }

 private:
  static constexpr std::uint64_t fan_out = 512;

  struct Entry {
    Page page{};
    machine::Address first = 0;
    std::atomic<Entry*>* slot = nullptr;
    Entry* earlier = nullptr;
  };

  template <class Below>
  struct Level {
    Level() = default;
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { clear(); }

    void clear() {
      for (std::atomic<Below*>& slot : slots) {
        if (!std::is_same_v<Below, Entry> && slot.load(std::memory_order_relaxed) != nullptr)
          delete slot.exchange(nullptr);
      }
    }

    std::array<std::atomic<Below*>, fan_out> slots{};
  };

  template <class Below>
  Below& below(Level<Below>& level, std::uint64_t index) {
    std::atomic<Below*>& slot = level.slots[index % fan_out];
    Below* found = slot.load(std::memory_order_acquire);
    if (found != nullptr) [[likely]]
      return *found;
    ++levels_;
    auto made = std::make_unique<Below>();
    return slot.compare_exchange_strong(found, made.get()) ? *made.release() : *found;
  }

  Entry& add(std::atomic<Entry*>& slot, machine::Address first, Arena& arena) {
    auto& made = arena.make<Entry>();
    made.first = first;
    made.slot = &slot;
    if (Entry* other = nullptr; !slot.compare_exchange_strong(other, &made)) return *other;
    made.earlier = latest_.exchange(&made);
    return made;
  }

  Level<Level<Level<Level<Entry>>>> top_;
  std::atomic<Entry*> latest_ = nullptr;
  std::atomic<unsigned> levels_ = 0;
};

}  // namespace samebrot::checks
