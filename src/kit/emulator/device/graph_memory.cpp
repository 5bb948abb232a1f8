#include "device/graph_memory.hpp"

#include <algorithm>

#include "device/card.hpp"
#include "device/device.hpp"

namespace samebrot::device {

Reservation::Reservation(Device& of, std::uint64_t bytes)
    : device(of), address(of.memory.set_aside(bytes)), size(bytes) {
  require(address != 0, cudaErrorMemoryAllocation);
}

Reservation::~Reservation() {
  device.graph_memory.reservations_.erase(address);
  device.memory.release(address);
}

std::shared_ptr<Reservation> GraphMemory::reserve(Device& device, std::uint64_t size) {
  require(size <= h100.totalGlobalMem, cudaErrorMemoryAllocation);
  auto place = std::make_shared<Reservation>(device, size);
  reservations_[place->address] = place;
  return place;
}

std::shared_ptr<Reservation> GraphMemory::find(Address address) const {
  const auto after = reservations_.upper_bound(address);
  if (after == reservations_.begin()) return nullptr;
  std::shared_ptr<Reservation> place = std::prev(after)->second.lock();
  return address - place->address < place->size ? place : nullptr;
}

void GraphMemory::note_allocation(const Allocate& allocate) {
  allocated_[allocate.place->address] = allocate;
  allocated_bytes_ += allocate.size;
  kept = std::max(kept, machine::round_up(allocated_bytes_, reserve_granule));
  most_used = std::max(most_used, kept);
  most_kept = std::max(most_kept, kept);
}

void GraphMemory::note_free(Address address) {
  allocated_bytes_ -= look_up(allocated_, address, cudaErrorInvalidValue).size;
  allocated_.erase(address);
}

void GraphMemory::trim() { kept = machine::round_up(allocated_bytes_, reserve_granule); }

void GraphMemory::reset(Device& device) {
  while (!allocated_.empty())
    device.allocations.free_now(device, allocated_.begin()->first, {Allocations::Kind::device});
  kept = most_used = most_kept = 0;
}

}  // namespace samebrot::device
