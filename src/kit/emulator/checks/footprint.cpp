#include "checks/footprint.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "device/commands.hpp"

namespace samebrot::checks {

void add_uses(std::vector<PageUse>& uses, Touch touch, const device::Box& box,
              const device::Size& size) {
  device::for_each_row(box, box, size, [&](Address first, Address) {
    for (const Address end = first + size.width; first < end;) {
      const Address page = first / page_bytes * page_bytes;
      const std::uint64_t count = std::min(end, page + page_bytes) - first;
      if (uses.empty() || uses.back().page != page || uses.back().touch != touch)
        uses.push_back({page, touch, count == page_bytes ? nullptr : std::make_shared<PageBits>()});
      if (PageBits* bytes = uses.back().bytes.get())
        for_each_bit_word(first - page, count,
                          [&](std::uint64_t word, std::uint64_t bits) { (*bytes)[word] |= bits; });
      first += count;
    }
  });
}

void Footprint::Notes::clear() {
  if (std::exchange(has_recent_, false)) recent_ = {};
  arena_.clear();
}

// Most bytes have been added before, and other threads can then keep them in their caches.
inline void Footprint::Use::add(std::size_t first, std::size_t count, Arena& arena) {
  for (const std::size_t end = first + count; first < end;) {
    const std::size_t start = first / sector_bytes * sector_bytes, stop = std::min(start + sector_bytes, end);
    const std::atomic_ref sector(sectors[first / sector_bytes]);
    if (sector.load(std::memory_order_relaxed) != 0) {
      first = stop;
    } else if (stop - first == sector_bytes) {
      sector.store(1, std::memory_order_relaxed);
      first = stop;
    } else if ((first | stop) % 4 == 0) {
      for (std::uint8_t* word = &word_at(first / 4, arena); first < stop; first += 4)
        std::atomic_ref(*word++).store(whole_word, std::memory_order_relaxed);
    }
    for (; first < stop; first += count) {
      count = std::min(4 - first % 4, stop - first);
      const auto bits = static_cast<std::uint8_t>(whole_word >> (4 - count) << first % 4);
      const std::atomic_ref word(word_at(first / 4, arena));
      if ((word.load(std::memory_order_relaxed) & bits) == bits) continue;
      count == 4 ? word.store(bits, std::memory_order_relaxed) : static_cast<void>(word.fetch_or(bits));
    }
  }
}

inline void Footprint::Use::add_word(std::size_t index, Arena& arena) {
  const std::atomic_ref word(word_at(index, arena));
  if (word.load(std::memory_order_relaxed) != whole_word) word.store(whole_word, std::memory_order_relaxed);
}

inline std::uint8_t& Footprint::Use::word_at(std::size_t index, Arena& arena) {
  Words* all = words.load(std::memory_order_acquire);
  if (all == nullptr) [[unlikely]] {
    Words* const made = &arena.make<Words>();
    if (words.compare_exchange_strong(all, made)) all = made;
  }
  return (*all)[index];
}

inline Footprint::Use& Footprint::use_of(Touch touch, Address address, const Site& site, Notes& notes) {
  constexpr std::uint64_t scrambler = 0x9E37'79B9'7F4A'7C15;
  const Address key = address / page_bytes * page_bytes + static_cast<Address>(touch);
  Notes::Recent& recent = notes.recent_[(key * scrambler >> 48U) % notes.recent_.size()];
  if (recent.key != key) [[unlikely]] {
    std::atomic<Use*>& slot = pages_.at(address, notes.arena_).uses[static_cast<std::size_t>(touch)];
    Use* const found = slot.load(std::memory_order_acquire);
    recent = {key, found != nullptr ? found : &add_use(slot, touch, address, site, notes.arena_)};
    notes.has_recent_ = true;
  }
  Use& use = *recent.use;
  if (use.site == &site) return use;
  const Site* const other = use.other_site.load(std::memory_order_relaxed);
  if (other == nullptr || site.scope > other->scope || (site.guesses && !other->guesses))
    use.other_site = &site;
  return use;
}

void Footprint::add(Touch touch, std::span<const Run> runs, const Site& site, Notes& notes) {
  for (const Run& run : runs) {
    Use& use = use_of(touch, run.first, site, notes);
    if (run.bytes == 4 && run.first % 4 == 0) {
      use.add_word(run.first % page_bytes / 4, notes.arena_);
    } else {
      use.add(run.first % page_bytes, run.bytes, notes.arena_);
    }
  }
}

void Footprint::add(Touch touch, const AccessEvent& event, const Site& site, Notes& notes) {
  if (event.size == 4 && event.addresses.stride != 4) {
    return for_each_range(event, [&](Address first, std::uint32_t) {
      use_of(touch, first, site, notes).add_word(first % page_bytes / 4, notes.arena_);
    });
  }
  for_each_range(event, [&](Address first, std::uint64_t bytes) {
    for (std::uint64_t count = 0; bytes != 0; first += count, bytes -= count) {
      count = std::min(bytes, page_bytes - first % page_bytes);
      use_of(touch, first, site, notes).add(first % page_bytes, count, notes.arena_);
    }
  });
}

bool Footprint::Use::has(std::size_t offset) {
  Words* const all = words;
  return std::atomic_ref(sectors[offset / sector_bytes]) != 0 ||
         (all != nullptr && (std::atomic_ref((*all)[offset / 4]) >> offset % 4 & 1) != 0);
}

bool Footprint::has_written(const Run& run, Notes& notes) {
  for (const Touch touch : {Touch::writes, Touch::writes_strongly}) {
    Use* const use = pages_.at(run.first, notes.arena_).uses[static_cast<std::size_t>(touch)];
    for (std::size_t byte = 0; use != nullptr && byte < run.bytes; ++byte) {
      if (use->has(run.first % page_bytes + byte)) return true;
    }
  }
  return false;
}

std::shared_ptr<PageBits> Footprint::Use::bits() const {
  if (std::reduce(sectors.begin(), sectors.end(), std::uint8_t{1}, std::bit_and<std::uint8_t>()) !=
      0)
    return nullptr;
  const Words* const all = words;
  PageBits bytes{};
  for (std::size_t sector = 0; sector < sectors.size(); ++sector) {
    std::uint64_t packed = 0;
    if (all != nullptr) std::memcpy(&packed, &(*all)[sector * sizeof packed], sizeof packed);
    packed = (packed | packed >> 4U) & 0x00FF'00FF'00FF'00FF;
    packed = (packed | packed >> 8U) & 0x0000'FFFF'0000'FFFF;
    packed = sectors[sector] != 0 ? UINT32_MAX : (packed | packed >> 16U) & UINT32_MAX;
    bytes[sector / 2] |= packed << sector % 2 * sector_bytes;
  }
  const bool is_whole = std::ranges::count(bytes, UINT64_MAX) == std::ssize(bytes);
  return is_whole ? nullptr : std::make_shared<PageBits>(bytes);
}

void Footprint::start(const machine::Memory& memory, Contested is_contested) {
  memory_ = &memory;
  is_contested_ = std::move(is_contested);
}

Footprint::Use& Footprint::add_use(std::atomic<Use*>& slot, Touch touch, Address address,
                                   const Site& site, Arena& arena) const {
  Use& use = arena.make<Use>();
  use.site = &site;
  const Address page = address / page_bytes * page_bytes;
  if (touch == Touch::writes && !site.is_copy && is_contested_ && is_contested_(page))
    use.before = copy_page(*memory_, page);
  Use* other = nullptr;
  if (slot.compare_exchange_strong(other, &use)) return use;
  use.before.reset();
  return *other;
}

std::vector<PageUse> Footprint::take() {
  std::vector<PageUse> all;
  pages_.for_each([&](Address first, const Page& page) {
    for (std::size_t touch = 0; touch < page.uses.size(); ++touch) {
      Use* use = page.uses[touch];
      if (use == nullptr) continue;
      all.push_back({first, static_cast<Touch>(touch), use->bits(), use->site, use->other_site,
                     std::move(use->before)});
    }
  });
  pages_.clear();
  // So that a report does not depend on which thread came first.
  std::ranges::sort(all, {}, [](const PageUse& use) { return std::pair(use.page, use.touch); });
  return all;
}

std::shared_ptr<PageCopy> copy_page(const machine::Memory& memory, Address page) {
  auto copy = std::make_shared<PageCopy>();
  std::memcpy(copy->data(), memory.bytes_at(page), page_bytes);
  return copy;
}

PageBits changed_bytes(const machine::Memory& memory, Address page, const PageCopy& copy) {
  const std::byte* const now = memory.bytes_at(page);
  PageBits changed{};
  if (std::memcmp(now, copy.data(), page_bytes) == 0) return changed;
  for (std::size_t byte = 0; byte < page_bytes; ++byte)
    changed[byte / 64] |= std::uint64_t{now[byte] != copy[byte]} << byte % 64;
  return changed;
}

}  // namespace samebrot::checks
