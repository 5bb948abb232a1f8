#include "device/virtual_memory.hpp"

#include <algorithm>
#include <cstring>

#include "device/device.hpp"
#include "device/stop.hpp"

namespace samebrot::device {

Address VirtualMemory::reserve(Device& device, std::uint64_t size, std::uint64_t alignment,
                               Address wish) {
  constexpr std::uint64_t room_to_grow = std::uint64_t{1} << 30U;
  if (wish == 0 || wish != next_ || size > end_ - next_) {
    const std::uint64_t bytes = size + std::max(size, room_to_grow);
    next_ = bytes < size ? 0 : device.memory.keep_free(bytes, std::max(alignment, granule));
    end_ = next_ == 0 ? 0 : next_ + bytes;
    require(next_ != 0, cudaErrorMemoryAllocation);
  }
  ranges[next_] = size;
  return std::exchange(next_, next_ + size);
}

void VirtualMemory::unreserve(Address first, std::uint64_t size) {
  const auto mapping = mappings_.lower_bound(first);
  require(look_up(ranges, first, cudaErrorInvalidValue) == size &&
          (mapping == mappings_.end() || mapping->first - first >= size));
  ranges.erase(first);
}

void VirtualMemory::map(Device& device, Address first, std::uint64_t size, Handle backing) {
  const std::shared_ptr<Backing>& found = look_up(backings, backing, cudaErrorInvalidValue);
  require(first % granule == 0 && size % granule == 0 && size != 0);
  require(size == found->size, cudaErrorNotSupported);
  Address covered = first;
  for (const auto& [start, length] : ranges) {
    if (covered - start < length) covered = start + length;
  }
  require(covered - first >= size);
  if (found->is_mapped) refuse("memory that is mapped at two addresses at once");
  require(device.memory.place(first, size, {found->gpu, 0, 0}));
  mappings_[first] = found;
  found->is_mapped = true;
  announce_memory(device, &Listener::allocated, first);
  if (found->bytes.empty()) return;
  const std::vector<std::byte> bytes = std::exchange(found->bytes, {});
  std::memcpy(device.memory.bytes_at(first), bytes.data(), size);
  const CopyEvent event{{}, {first}, {}, {size}, false, "cuMemMap"};
  device.announce([&](Listener& listener) { listener.copying(event); });
  device.announce_end([&](Listener& listener) { listener.copied(event); });
}

void VirtualMemory::unmap(Device& device, Address first, std::uint64_t size) {
  for (const Address start : mappings_of(first, size)) {
    const std::shared_ptr<Backing> backing = std::move(mappings_.extract(start).mapped());
    const std::byte* const bytes = device.memory.bytes_at(start);
    if (backing->references != 0) backing->bytes.assign(bytes, bytes + backing->size);
    backing->is_mapped = false;
    announce_memory(device, &Listener::freeing, start, {.skips_wait = true});
    device.memory.release(start);
  }
}

std::vector<Address> VirtualMemory::mappings_of(Address first, std::uint64_t size) const {
  std::vector<Address> starts;
  Address next = first;
  for (; next - first < size; next += look_up(mappings_, next, cudaErrorInvalidValue)->size)
    starts.push_back(next);
  require(size != 0 && next - first == size);
  return starts;
}

const std::shared_ptr<VirtualMemory::Backing>& VirtualMemory::backing_at(Address address) const {
  const auto after = mappings_.upper_bound(address);
  require(after != mappings_.begin() &&
          address - std::prev(after)->first < std::prev(after)->second->size);
  return std::prev(after)->second;
}

void VirtualMemory::extend(machine::Allocation& allocation) const {
  if (!mappings_.contains(allocation.address)) return;
  for (auto next = mappings_.upper_bound(allocation.address);
       next != mappings_.end() && next->first == allocation.address + allocation.size; ++next)
    allocation.size += next->second->size;
}

}  // namespace samebrot::device
