#include "device/allocations.hpp"

#include <algorithm>

#include "device/card.hpp"
#include "device/device.hpp"

namespace samebrot::device {

void Pool::shrink_to(std::uint64_t bytes) {
  reserved = machine::round_up(std::max(used, std::min(bytes, reserved)), reserve_granule);
}

Allocations::Allocations() {
  for (unsigned gpu = 0; gpu < most_gpus; ++gpu)
    pools[current_pools[gpu] = default_pool(gpu)].reach = machine::Reach::of_only(gpu);
}

Address Allocations::allocate(Device& device, std::uint64_t size, Kind kind, Holding holding) {
  Pool* pool =
      holding.pool == Handle::none ? nullptr : &look_up(pools, holding.pool, cudaErrorInvalidValue);
  if (size == 0) return 0;
  const unsigned gpu = holding.context->gpu;
  const machine::Reach reach = pool != nullptr        ? pool->reach
                               : kind == Kind::device ? machine::Reach::of_only(gpu, true)
                                                      : machine::Reach{gpu};
  require(size <= (kind == Kind::device ? free_bytes(device, reach.gpu) : std::size_t{1} << 40U) &&
              (pool == nullptr || pool->limit == 0 ||
               pool->used + size <= machine::round_up(pool->limit, reserve_granule)),
          cudaErrorMemoryAllocation);
  const Address address = device.memory.allocate(size, kind);
  require(address != 0, cudaErrorMemoryAllocation);
  device.memory.set_reach(address, reach);
  holdings[address] = holding;
  if (pool != nullptr) {
    pool->used += size;
    pool->most_used = std::max(pool->most_used, pool->used);
    pool->reserved = std::max(pool->reserved, machine::round_up(pool->used, reserve_granule));
    pool->most_reserved = std::max(pool->most_reserved, pool->reserved);
  }
  announce_memory(device, &Listener::allocated, address);
  return address;
}

void Allocations::adopt(Device& device, Address address, std::uint64_t size, Holding holding) {
  const auto known = device.memory.find(address);
  require(!known || known->kind == Kind::registered);
  require(device.memory.adopt(address, size), cudaErrorHostMemoryAlreadyRegistered);
  holdings[address] = holding;
  announce_memory(device, &Listener::allocated, address);
}

Free Allocations::give_up(Device& device, Address address, std::initializer_list<Kind> kinds) {
  if (const auto place = device.graph_memory.find(address)) {
    require(place->address == address && std::ranges::count(kinds, Kind::device) != 0);
    device.graph_memory.note_free(address);
    return {address, place};
  }
  const Holding holding = look_up(holdings, address, cudaErrorInvalidValue);
  const machine::Allocation allocation = *device.memory.find(address);
  require(std::ranges::count(kinds, allocation.kind) != 0);
  if (const auto pool = pools.find(holding.pool); pool != pools.end())
    pool->second.used -= allocation.size;
  holdings.erase(address);
  advice.erase(address);
  const std::uint64_t promised = allocation.kind == Kind::device ? allocation.size : 0;
  promised_bytes[allocation.reach.gpu] += promised;
  return {address, nullptr, promised, allocation.reach.gpu};
}

void Allocations::release(Device& device, const Free& free, Occasion occasion) {
  announce_memory(device, &Listener::freeing, free.address, occasion);
  promised_bytes[free.gpu] -= free.promised_bytes;
  free.place ? device.memory.resize(free.address, 0) : device.memory.release(free.address);
}

void Allocations::free_now(Device& device, Address address, std::initializer_list<Kind> kinds) {
  release(device, give_up(device, address, kinds));
}

void Allocations::shrink_pools() {
  for (auto& [handle, pool] : pools) pool.shrink_to(pool.release_threshold);
}

void Allocations::reset(Device& device, const Context& context) {
  for (const auto& [address, holding] : std::map(holdings)) {
    if (holding.pool == Handle::none && holding.context == &context)
      free_now(device, address, {Kind::device, Kind::managed, Kind::pinned, Kind::registered});
  }
  std::erase_if(advice, [&](const auto& entry) { return !holdings.contains(entry.first); });
}

std::uint64_t free_bytes(const Device& device, unsigned gpu) {
  std::uint64_t used = device.memory.bytes_in_use(machine::Allocation::Kind::device, gpu) -
                       device.allocations.promised_bytes[gpu];
  for (const auto& [handle, backing] : device.virtual_memory.backings)
    used += backing->gpu == gpu && !backing->is_mapped ? backing->size : 0;
  return h100.totalGlobalMem - std::min<std::uint64_t>(used, h100.totalGlobalMem);
}

std::optional<machine::Allocation> find_allocation(const Device& device, Address address) {
  if (const auto place = device.graph_memory.find(address))
    return machine::Allocation{place->address, place->size, machine::Allocation::Kind::device, {}};
  std::optional<machine::Allocation> found = device.memory.find(address);
  if (found) device.virtual_memory.extend(*found);
  return found;
}

bool is_managed(const Device& device, const machine::Allocation& allocation) {
  if (allocation.kind != machine::Allocation::Kind::variable)
    return allocation.kind == machine::Allocation::Kind::managed;
  return std::ranges::any_of(
      device.modules, [&](const auto& module) { return module->manages(allocation.address); });
}

void announce_memory(Device& device, void (Listener::*event)(const MemoryEvent&), Address address,
                     Occasion occasion) {
  const auto allocation = device.listeners.empty() ? std::nullopt : device.memory.find(address);
  if (!allocation) return;
  device.announce([&](Listener& listener) {
    (listener.*event)({occasion, address, allocation->size, allocation->kind});
  });
}

}  // namespace samebrot::device
