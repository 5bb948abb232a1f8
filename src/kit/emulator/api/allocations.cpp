// The API for allocating and freeing memory.
#include "api/memory.hpp"
#include "device/card.hpp"

namespace samebrot::device::api {
namespace {

constexpr std::size_t pitch_granule = 512;

void wait_for_users(Device& device, machine::Reach reach) {
  const auto is_user = [&](const auto& entry) {
    return reach.admits(entry.second.gpu, entry.second.peers, false);
  };
  if (std::ranges::all_of(device.contexts.all, is_user)) return device.wait_for_all();
  for (auto& entry : device.contexts.all) {
    if (is_user(entry)) device.wait_for_all(entry.second);
  }
}

void wait_and_free(Call& call, const void* pointer, std::initializer_list<MemoryKind> kinds) {
  forbid_unsafe_call(call.device);
  if (pointer == nullptr) return;
  Allocations& allocations = call.device.allocations;
  const auto holding = allocations.holdings.find(address_of(pointer));
  const bool is_held = holding != allocations.holdings.end();
  const bool skips_wait = !is_held || holding->second.pool != Handle::none;
  // Only so that no kernel of a graph loses its memory.
  if (!is_held) call.device.queue.wait_for_all();
  if (!skips_wait) wait_for_users(call.device, call.device.memory.find(holding->first)->reach);
  allocations.release(call.device, allocations.give_up(call.device, address_of(pointer), kinds),
                      {.skips_wait = skips_wait});
}

}  // namespace

void allocate(Call& call, void** pointer, std::size_t size, MemoryKind kind, Holding holding) {
  at(pointer) = nullptr;
  forbid_unsafe_call(call.device);
  if (holding.context == nullptr) holding.context = &call.context();
  require(size != 0 || call.caller.library != Caller::Library::driver ||
          kind == MemoryKind::pinned || holding.pool != Handle::none);
  *pointer =
      machine::pointer_to(call.device.allocations.allocate(call.device, size, kind, holding));
}

cudaMemoryType type_of(const Device& device, const void* pointer) {
  const auto allocation = find_allocation(device, address_of(pointer));
  if (!allocation) return cudaMemoryTypeUnregistered;
  if (allocation->kind == MemoryKind::pinned || allocation->kind == MemoryKind::registered) {
    return cudaMemoryTypeHost;
  }
  return is_managed(device, *allocation) ? cudaMemoryTypeManaged : cudaMemoryTypeDevice;
}

void cudaMalloc(Call& call, void** pointer, std::size_t size) {
  allocate(call, pointer, size, MemoryKind::device);
}

void cudaMallocPitch(Call& call, void** pointer, std::size_t* pitch, std::size_t width,
                     std::size_t height) {
  at(pointer) = nullptr;
  at(pitch) = 0;
  if (width == 0 || height == 0) return;
  // Divided, so that no product overflows.
  require(width <= h100.totalGlobalMem / height, cudaErrorMemoryAllocation);
  *pitch = machine::round_up(width, pitch_granule);
  allocate(call, pointer, *pitch * height, MemoryKind::device);
}

void cudaMalloc3D(Call& call, cudaPitchedPtr* result, cudaExtent extent) {
  const auto [width, height, depth] = extent;
  at(result) = {nullptr, 0, width, height};
  if (width == 0 || depth == 0) return;
  require(height <= h100.totalGlobalMem / depth, cudaErrorMemoryAllocation);
  cudaMallocPitch(call, &result->ptr, &result->pitch, width, height * depth);
}

void cudaMallocManaged(Call& call, void** pointer, std::size_t size, unsigned flags) {
  require(flags == attach_global || flags == attach_host);
  allocate(call, pointer, size, MemoryKind::managed);
}

void cudaHostAlloc(Call& call, void** pointer, std::size_t size, unsigned flags) {
  require(flags <= host_alloc_flags);
  allocate(call, pointer, size, MemoryKind::pinned, {.host_flags = flags & ~host_portable});
}

void cudaMallocHost(Call& call, void** pointer, std::size_t size) {
  cudaHostAlloc(call, pointer, size, 0);
}

void cudaFree(Call& call, void* pointer) {
  wait_and_free(call, pointer, {MemoryKind::device, MemoryKind::managed});
}

void cudaFreeHost(Call& call, void* pointer) { wait_and_free(call, pointer, {MemoryKind::pinned}); }

void cudaHostRegister(Call& call, void* pointer, std::size_t size, unsigned flags) {
  require(pointer != nullptr && size > 0 && flags <= host_register_flags);
  forbid_unsafe_call(call.device);
  call.device.allocations.adopt(call.device, address_of(pointer), size,
                                {.host_flags = flags, .context = &call.context()});
}

void cudaHostUnregister(Call& call, void* pointer) {
  require(pointer != nullptr);
  require(type_of(call.device, pointer) != cudaMemoryTypeUnregistered,
          cudaErrorHostMemoryNotRegistered);
  wait_and_free(call, pointer, {MemoryKind::registered});
}

void cudaHostGetDevicePointer(Call& call, void** device_pointer, void* pointer, unsigned flags) {
  const cudaMemoryType type = type_of(call.device, pointer);
  require(flags == 0 && (type == cudaMemoryTypeHost || type == cudaMemoryTypeManaged));
  at(device_pointer) = pointer;
}

void cudaHostGetFlags(Call& call, unsigned* flags, void* pointer) {
  require(type_of(call.device, pointer) == cudaMemoryTypeHost);
  const Address start = call.device.memory.find(address_of(pointer))->address;
  at(flags) = call.device.allocations.holdings[start].host_flags | host_mapped;
}

void cudaMemGetInfo(Call& call, std::size_t* free, std::size_t* total) {
  give(free, free_bytes(call.device, call.context().gpu));
  give(total, h100.totalGlobalMem);
}

}  // namespace samebrot::device::api
