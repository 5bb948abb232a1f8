#include "machine/memory.hpp"

#include <algorithm>
#include <mutex>

#include "machine/pages.hpp"
#include "ptx/symbol.hpp"

namespace samebrot::machine {
namespace {

constexpr std::uint64_t arena_bytes = std::uint64_t{64} << 30;
constexpr std::uint64_t largest_allocation = std::uint64_t{1} << 40;
constexpr std::uint64_t bytes_before_reuse = std::uint64_t{16} << 40;
constexpr std::size_t freed_remembered = 4096;
// Each takes two mappings, of which Linux allows a process 65,530.
constexpr std::size_t most_shared_allocations = 8192;

std::string bytes_text(std::uint64_t count) {
  return std::to_string(count) + (count == 1 ? " byte" : " bytes");
}

std::string name_of(const Allocation& allocation) {
  const std::string size = bytes_text(allocation.size);
  if (allocation.name.empty()) return "an allocation of " + size;
  return ptx::readable_name(allocation.name) + " (" + size + ")";
}

}  // namespace

std::string Reach::explain(unsigned other) const {
  const std::string name = "GPU " + std::to_string(other);
  if ((readers >> other & 1) != 0) return "it is read-only for " + name;
  return is_open_to_peers ? name + " has no peer access to GPU " + std::to_string(gpu)
                          : name + " has not been given access to it";
}

bool Memory::hide_device_memory() {
  constexpr std::uint64_t bytes = bytes_before_reuse + largest_allocation;
  if (pages::fence_off(first_arena + bytes, bytes)) hidden_bytes_ = bytes;
  return hidden_bytes_ != 0;
}

Address Memory::shown(Address address, Allocation::Kind kind) const {
  using enum Allocation::Kind;
  const bool hides = kind == device || kind == heap || kind == variable;
  return hides && address - first_arena < hidden_bytes_ ? address + hidden_bytes_ : address;
}

Memory::~Memory() {
  for (const auto& [address, size] : arenas_) pages::unreserve(address, size);
}

bool Memory::open_arena(std::uint64_t bytes) {
  const Address wish = arenas_.empty() ? first_arena : arenas_.back().first + arenas_.back().second;
  const std::uint64_t least = round_up(bytes, pages::size) + 2 * pages::size;
  // The second size is for a process whose address space is limited.
  for (const std::uint64_t size : {std::max(least, arena_bytes), least}) {
    if (const Address start = pages::reserve(wish, size)) {
      arenas_.emplace_back(start, size);
      arena_ = arenas_.size() - 1;
      reserved_ += size;
      next_ = round_up(start + 1, pages::size);
      return true;
    }
  }
  return false;
}

bool Memory::find_room(std::uint64_t bytes) {
  while (arena_ < arenas_.size()) {
    const Address end = arenas_[arena_].first + arenas_[arena_].second;
    // The page of a live neighbour may hold old bytes.
    const Address last = round_up(next_ + bytes, pages::size);
    const auto after = live_.lower_bound(next_);
    if (last > end) {
      if (++arena_ < arenas_.size()) next_ = round_up(arenas_[arena_].first + 1, pages::size);
    } else if (after != live_.end() && after->first < last) {
      const auto aside = set_aside_.find(after->first);
      const std::uint64_t size = aside == set_aside_.end() ? after->second.size : aside->second;
      next_ = round_up(after->first + 2 * size + 1, pages::size);
    } else {
      return true;
    }
  }
  return false;
}

Address Memory::take_room(std::uint64_t size, std::uint64_t alignment) {
  if (size > largest_allocation || alignment > largest_allocation) return 0;
  // With a gap as long as the allocation, an overrun seldom lands in the next one.
  const std::uint64_t span = size + std::max(size, alignment);
  const std::uint64_t room = alignment + span;
  const auto start_again = [&] {
    if (arenas_.empty()) return false;
    arena_ = 0;
    next_ = round_up(arenas_.front().first + 1, pages::size);
    return find_room(room);
  };
  const bool found = find_room(room) || (reserved_ < bytes_before_reuse && open_arena(room)) ||
                     start_again() || open_arena(room);
  if (!found) return 0;
  const Address address = round_up(next_, alignment);
  next_ = address + span;
  highest_ = std::max(highest_, next_);
  return address;
}

Address Memory::allocate(std::uint64_t size, Allocation::Kind kind, std::string name,
                         std::uint64_t alignment) {
  alignment = std::max<std::uint64_t>(alignment, kind == Allocation::Kind::heap ? 16 : 512);
  // The pages of these are watched, to see whether the host reads them.
  const bool is_hosts = kind == Allocation::Kind::managed || kind == Allocation::Kind::pinned;
  if (is_hosts) alignment = std::max(alignment, pages::size);

  const std::unique_lock lock(mutex_);
  const Address address = take_room(size, alignment);
  if (address == 0 || (size != 0 && !pages::commit(address, size))) return 0;
  const bool is_shared = shares_ && is_hosts && shared_allocations_ < most_shared_allocations &&
                         pages::share(address, size);
  shared_allocations_ += is_shared ? 1 : 0;
  live_[address] = {address, size, kind, std::move(name), is_shared};
  bytes_in_use_[{kind, 0}] += size;
  return shown(address, kind);
}

// An allocation of no bytes stands before them, for which they are set aside.
Address Memory::keep_free(std::uint64_t size, std::uint64_t alignment) {
  const std::unique_lock lock(mutex_);
  const Address marker =
      size > largest_allocation ? 0 : take_room((size + alignment) / 2 + 1, alignment);
  if (marker == 0) return 0;
  live_[marker] = {marker, 0, Allocation::Kind::device, {}};
  set_aside_[marker] = (size + alignment) / 2 + 1;
  return shown(marker + alignment, Allocation::Kind::device);
}

bool Memory::is_taken(Address address, std::uint64_t size) const {
  const auto after = live_.lower_bound(address);
  if (after != live_.end() && after->first - address < std::max<std::uint64_t>(size, 1))
    return true;
  return after != live_.begin() &&
         address - std::prev(after)->first < std::prev(after)->second.size;
}

bool Memory::place(Address address, std::uint64_t size, Reach reach) {
  const std::unique_lock lock(mutex_);
  address = real(address);
  if (is_taken(address, size) || !pages::commit(address, size)) return false;
  live_[address] = {address, size, Allocation::Kind::device, {}, false, reach};
  bytes_in_use_[{Allocation::Kind::device, reach.gpu}] += size;
  return true;
}

void Memory::set_reach(Address address, Reach reach) {
  const std::unique_lock lock(mutex_);
  Allocation& allocation = live_.at(real(address));
  bytes_in_use_[{allocation.kind, allocation.reach.gpu}] -= allocation.size;
  bytes_in_use_[{allocation.kind, reach.gpu}] += allocation.size;
  allocation.reach = reach;
}

bool Memory::adopt(Address address, std::uint64_t size) {
  const std::unique_lock lock(mutex_);
  if (is_taken(address, size)) return false;
  live_[address] = {address, size, Allocation::Kind::registered, {}};
  bytes_in_use_[{Allocation::Kind::registered, 0}] += size;
  return true;
}

bool Memory::release(Address address) {
  const std::unique_lock lock(mutex_);
  auto entry = live_.extract(real(address));
  if (entry.empty()) return false;
  set_aside_.erase(entry.key());
  shared_allocations_ -= entry.mapped().is_shared ? 1 : 0;
  if (entry.mapped().kind != Allocation::Kind::registered) return_pages(entry.mapped());
  note_freed(std::move(entry.mapped()));
  return true;
}

void Memory::note_freed(Allocation freed) {
  bytes_in_use_[{freed.kind, freed.reach.gpu}] -= freed.size;
  lately_freed_.push_front(std::move(freed));
  if (lately_freed_.size() > freed_remembered) lately_freed_.pop_back();
}

Address Memory::set_aside(std::uint64_t most) {
  constexpr std::uint64_t alignment = pages::size;
  const Address address = allocate(most, Allocation::Kind::device, {}, alignment);
  if (address == 0) return 0;
  resize(address, 0);
  const std::unique_lock lock(mutex_);
  set_aside_[real(address)] = most;
  return address;
}

bool Memory::resize(Address address, std::uint64_t size) {
  const std::unique_lock lock(mutex_);
  address = real(address);
  Allocation& allocation = live_.at(address);
  if (allocation.size != 0) {
    pages::discard(address, round_up(allocation.size, pages::size));
    note_freed(allocation);
  }
  allocation.size = size != 0 && pages::commit(address, size) ? size : 0;
  bytes_in_use_[{allocation.kind, allocation.reach.gpu}] += allocation.size;
  return allocation.size == size;
}

// A page that neighbours share goes back with the last of them.
void Memory::return_pages(const Allocation& freed) {
  const auto arena = std::ranges::find_if(
      arenas_, [&](const auto& range) { return freed.address - range.first < range.second; });
  Address free_from = arena->first, free_to = arena->first + arena->second;
  const auto after = live_.lower_bound(freed.address);
  if (after != live_.end()) free_to = std::min(free_to, after->first);
  if (after != live_.begin()) {
    const Allocation& before = std::prev(after)->second;
    free_from = std::max(free_from, before.address + before.size);
  }
  const auto round_down = [](Address address) { return address / pages::size * pages::size; };
  const Address first = std::max(round_down(freed.address), round_up(free_from, pages::size));
  const Address last =
      std::min(round_up(freed.address + freed.size, pages::size), round_down(free_to));
  if (first < last) pages::discard(first, last - first);
}

std::optional<Allocation> Memory::find(Address address) const {
  const std::shared_lock lock(mutex_);
  const auto after = live_.upper_bound(real(address));
  if (after == live_.begin()) return std::nullopt;
  Allocation allocation = std::prev(after)->second;
  allocation.address = shown(allocation.address, allocation.kind);
  if (address - allocation.address >= allocation.size) return std::nullopt;
  return allocation;
}

std::string Memory::describe(Address address) const {
  const std::shared_lock lock(mutex_);
  if (address < pages::size) return "at or near a null pointer";
  address = real(address);
  const auto after = live_.upper_bound(address);
  const Allocation* before = after == live_.begin() ? nullptr : &std::prev(after)->second;
  if (before != nullptr && address - before->address < before->size) {
    return bytes_text(address - before->address) + " into " + name_of(*before);
  }
  for (const Allocation& freed : lately_freed_) {
    if (address - freed.address < freed.size) {
      return bytes_text(address - freed.address) + " into " + name_of(freed) + " that was freed";
    }
  }
  constexpr std::uint64_t far = std::uint64_t{1} << 32;
  const std::uint64_t past = before != nullptr ? address - before->address - before->size : far;
  const std::uint64_t short_by = after != live_.end() ? after->first - address : far;
  if (std::min(past, short_by) >= far) return "in no device, managed or pinned memory";
  if (short_by < past) return bytes_text(short_by) + " before " + name_of(after->second);
  return (past == 0 ? "just" : bytes_text(past)) + " past the end of " + name_of(*before);
}

std::array<std::array<Address, 2>, 2> Memory::spans() const {
  const std::shared_lock lock(mutex_);
  const Address lowest = arenas_.empty() ? 0 : arenas_.front().first;
  const Address shift = shown(lowest, Allocation::Kind::device) - lowest;
  return {{{lowest, highest_}, {lowest + shift, highest_ + shift}}};
}

std::uint64_t Memory::bytes_in_use(Allocation::Kind kind, unsigned gpu) const {
  const std::shared_lock lock(mutex_);
  const auto entry = bytes_in_use_.find({kind, gpu});
  return entry == bytes_in_use_.end() ? 0 : entry->second;
}

}  // namespace samebrot::machine
