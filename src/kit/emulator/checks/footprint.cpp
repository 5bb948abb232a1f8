#include "checks/footprint.hpp"

#include <algorithm>
#include <cstring>

#include "device/commands.hpp"

namespace samebrot::checks {
namespace {

bool are_all(const PageBits& bytes) {
  std::uint64_t common = UINT64_MAX;
  for (const std::uint64_t word : bytes) common &= word;
  return common == UINT64_MAX;
}

}  // namespace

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

void Footprint::Use::add(const PageBits& bytes, std::uint64_t words, Arena& arena) {
  if (is_whole.load(std::memory_order_relaxed)) return;
  if (words == UINT64_MAX && are_all(bytes)) return is_whole.store(true, std::memory_order_relaxed);
  PageBits* all = bits.load(std::memory_order_acquire);
  if (all == nullptr) {
    PageBits* const made = &arena.make<PageBits>();
    if (bits.compare_exchange_strong(all, made)) all = made;
  }
  for (; words != 0; words &= words - 1) {
    const auto index = static_cast<std::size_t>(std::countr_zero(words));
    const std::atomic_ref word((*all)[index]);
    // Most have been added before, and other threads can then keep them in their caches.
    if ((bytes[index] & ~word.load(std::memory_order_relaxed)) == 0) continue;
    bytes[index] == UINT64_MAX ? word.store(UINT64_MAX, std::memory_order_relaxed)
                               : static_cast<void>(word.fetch_or(bytes[index]));
  }
}

bool Footprint::has_written(const Run& run, Arena& arena) {
  std::uint64_t common = 0;
  for (const Touch touch : {Touch::writes, Touch::writes_strongly}) {
    const Use* const use = pages_.at(run.first, arena).uses[static_cast<std::size_t>(touch)];
    if (use != nullptr && use->is_whole) return true;
    PageBits* const bits = use != nullptr ? use->bits.load() : nullptr;
    if (bits == nullptr) continue;
    for_each_bit_word(run.first % page_bytes, run.bytes,
                      [&](std::uint64_t word, std::uint64_t some) {
                        common |= std::atomic_ref((*bits)[word]) & some;
                      });
  }
  return common != 0;
}

void Footprint::start(const machine::Memory& memory, Contested is_contested) {
  memory_ = &memory;
  is_contested_ = std::move(is_contested);
}

Footprint::Use& Footprint::use_of(Touch touch, Address address, const Site& site, Arena& arena) {
  std::atomic<Use*>& slot = pages_.at(address, arena).uses[static_cast<std::size_t>(touch)];
  if (Use* const found = slot.load(std::memory_order_acquire)) return *found;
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
      const PageBits* const bits = use->bits;
      const bool is_whole = use->is_whole || are_all(*bits);
      all.push_back({first, static_cast<Touch>(touch),
                     is_whole ? nullptr : std::make_shared<PageBits>(*bits), use->site,
                     use->other_site, std::move(use->before)});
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
