// The API that says what a pointer points to.
#include "api/driver_abi.hpp"
#include "api/memory.hpp"

namespace samebrot::device::api {
namespace {

enum PointerAttribute : std::uint8_t {
  its_context = 1,
  memory_type,
  device_pointer,
  host_pointer,
  synchronises = 6,
  buffer_id,
  is_managed_memory,
  ordinal,
  is_for_ipc,
  range_start,
  range_size,
  is_mapped,
  handle_types,
  is_for_rdma,
  access_flags,
  its_pool,
  mapping_size,
  mapping_start,
  block_id,
  decompresses
};

void give_attribute(const Device& device, int attribute, void* data, const void* pointer) {
  const auto put = [&](auto value) { at(static_cast<decltype(value)*>(data)) = value; };
  const cudaMemoryType type = type_of(device, pointer);
  const bool is_known = type != cudaMemoryTypeUnregistered;
  const machine::Allocation allocation =
      find_allocation(device, address_of(pointer)).value_or(machine::Allocation{});
  const auto& holdings = device.allocations.holdings;
  const Holding holding =
      holdings.contains(allocation.address) ? holdings.at(allocation.address) : Holding{};
  switch (attribute) {
    case its_context:
      return put(holding.context == nullptr || holding.pool != Handle::none
                     ? Handle::none
                     : holding.context->handle);
    case memory_type:
      return put(!is_known                    ? 0
                 : type == cudaMemoryTypeHost ? int{CU_MEMORYTYPE_HOST}
                                              : int{CU_MEMORYTYPE_DEVICE});
    case device_pointer:
      return put(is_known ? pointer : nullptr);
    case host_pointer:
      return put(type == cudaMemoryTypeDevice ? nullptr : pointer);
    case is_managed_memory:
      return put(type == cudaMemoryTypeManaged ? 1 : 0);
    case ordinal:
      return put(is_known ? static_cast<int>(allocation.reach.gpu) : no_device);
    case buffer_id:
    case block_id:
    case range_start:
    case mapping_start:
      return put(allocation.address);
    case range_size:
    case mapping_size:
      return put(allocation.size);
    case is_mapped:
      return put(is_known ? 1 : 0);
    case access_flags:
      return put(is_known ? read_write_access : 0);
    case its_pool:
      return put(holding.pool);
    case handle_types:
      return put(std::uint64_t{0});
    case is_for_ipc:
      return put(type == cudaMemoryTypeDevice && holding.context != nullptr &&
                         holding.pool == Handle::none
                     ? 1
                     : 0);
    case synchronises:
    case is_for_rdma:
    case decompresses:
      return put(0);
    default:
      throw Failure{cudaErrorInvalidValue};
  }
}

}  // namespace

void cudaPointerGetAttributes(Query& query, cudaPointerAttributes* attributes,
                              const void* pointer) {
  at(attributes).type = type_of(query.device, pointer);
  give_attribute(query.device, ordinal, &attributes->device, pointer);
  give_attribute(query.device, device_pointer, static_cast<void*>(&attributes->devicePointer),
                 pointer);
  give_attribute(query.device, host_pointer, static_cast<void*>(&attributes->hostPointer), pointer);
}

void cuPointerGetAttribute(Query& query, void* data, int attribute, const void* pointer) {
  const cudaMemoryType type = type_of(query.device, pointer);
  require(type != cudaMemoryTypeUnregistered &&
          (attribute != host_pointer || type != cudaMemoryTypeDevice));
  give_attribute(query.device, attribute, data, pointer);
}

void cuPointerGetAttributes(Query& query, unsigned count, const int* attributes, void** data,
                            const void* pointer) {
  for (unsigned index = 0; index < count; ++index)
    give_attribute(query.device, at(attributes, count)[index], at(data, count)[index], pointer);
}

void cuPointerSetAttribute(Query& query, const void* value, int attribute, const void* pointer) {
  require(value != nullptr && attribute == synchronises &&
          type_of(query.device, pointer) != cudaMemoryTypeUnregistered);
}

void cuMemGetAddressRange_v2(Call& call, Address* first, std::size_t* size, Address address) {
  const auto allocation = call.device.memory.find(address);
  if (!allocation) throw Failure{cudaErrorSymbolNotFound};
  give(first, allocation->address);
  give(size, allocation->size);
}

}  // namespace samebrot::device::api
