// The driver's API for virtual memory.
#include <bit>

#include "api/driver_abi.hpp"
#include "api/memory.hpp"
#include "device/stop.hpp"

namespace samebrot::device::api {
namespace {

constexpr int read_access = 1;

unsigned gpu_of(const CUmemAllocationProp& wanted) {
  return require_on_device(wanted.location, wanted.type);
}

VirtualMemory::Backing& backing_of(Call& call, Handle backing) {
  return *look_up(call.device.virtual_memory.backings, backing, cudaErrorInvalidValue);
}

}  // namespace

void cuMemGetAllocationGranularity(Query& /*query*/, std::size_t* granule,
                                   const CUmemAllocationProp* wanted) {
  gpu_of(at(wanted));
  at(granule) = VirtualMemory::granule;
}

void cuMemAddressReserve(Call& call, Address* first, std::size_t size, std::size_t alignment,
                         Address wish, std::uint64_t flags) {
  require(first != nullptr && size != 0 && (size | wish) % VirtualMemory::granule == 0 &&
          std::popcount(alignment) <= 1 && flags == 0);
  *first = call.device.virtual_memory.reserve(call.device, size, alignment, wish);
}

void cuMemAddressFree(Call& call, Address first, std::size_t size) {
  call.device.virtual_memory.unreserve(first, size);
}

void cuMemCreate(Call& call, Handle* backing, std::size_t size, const CUmemAllocationProp* wanted,
                 std::uint64_t flags) {
  const unsigned gpu = gpu_of(at(wanted));
  require(backing != nullptr && size != 0 && size % VirtualMemory::granule == 0 && flags == 0);
  require(size <= free_bytes(call.device, gpu), cudaErrorMemoryAllocation);
  *backing = call.device.new_handle();
  call.device.virtual_memory.backings[*backing] =
      std::make_shared<VirtualMemory::Backing>(VirtualMemory::Backing{
          *backing, size, gpu, wanted->requestedHandleTypes, wanted->allocFlags});
}

void cuMemRelease(Call& call, Handle backing) {
  if (--backing_of(call, backing).references == 0)
    call.device.virtual_memory.backings.erase(backing);
}

void cuMemRetainAllocationHandle(Call& call, Handle* backing, Address address) {
  const auto& found = call.device.virtual_memory.backing_at(address);
  call.device.virtual_memory.backings[at(backing) = found->handle] = found;
  ++found->references;
}

void cuMemGetAllocationPropertiesFromHandle(Call& call, CUmemAllocationProp* properties,
                                            Handle backing) {
  const VirtualMemory::Backing& found = backing_of(call, backing);
  at(properties) = {pinned_allocation,
                    found.handle_types,
                    {cudaMemLocationTypeDevice, static_cast<int>(found.gpu)},
                    nullptr,
                    found.flags};
}

void cuMemMap(Call& call, Address first, std::size_t size, std::size_t offset, Handle backing,
              std::uint64_t flags) {
  require(flags == 0);
  require(offset == 0, cudaErrorNotSupported);
  call.device.virtual_memory.map(call.device, first, size, backing);
}

void cuMemUnmap(Call& call, Address first, std::size_t size) {
  // Only so that no kernel loses its memory: a GPU does not wait here.
  call.device.queue.wait_for_all();
  call.device.virtual_memory.unmap(call.device, first, size);
}

void cuMemSetAccess(Call& call, Address first, std::size_t size, const cudaMemAccessDesc* list,
                    std::size_t count) {
  require(count != 0);
  for (const Address start : call.device.virtual_memory.mappings_of(first, size))
    call.device.memory.set_reach(
        start, with_access(call.device.memory.find(start)->reach, at(list, count)));
}

void cuMemGetAccess(Call& call, std::uint64_t* access, const cudaMemLocation* location,
                    Address address) {
  static_cast<void>(call.device.virtual_memory.backing_at(address));
  at(access) =
      static_cast<std::uint64_t>(access_of(call.device.memory.find(address)->reach, at(location)));
}

machine::Reach with_access(machine::Reach reach, std::span<const cudaMemAccessDesc> list) {
  for (const auto& [location, flags] : list) {
    const std::uint32_t bit = 1U << require_on_device(location);
    require(flags == 0 || flags == read_access || flags == read_write_access);
    reach.readers = (reach.readers & ~bit) | (flags != 0 ? bit : 0);
    reach.writers = (reach.writers & ~bit) | (flags == read_write_access ? bit : 0);
  }
  return reach;
}

int access_of(const machine::Reach& reach, cudaMemLocation location) {
  const unsigned gpu = require_on_device(location);
  return reach.admits(gpu, 0, true)    ? read_write_access
         : reach.admits(gpu, 0, false) ? read_access
                                       : 0;
}

}  // namespace samebrot::device::api
