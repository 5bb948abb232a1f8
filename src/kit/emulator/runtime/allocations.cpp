// The API for allocating, freeing and asking after memory.
#include "runtime/allocations.hpp"

#include <algorithm>

namespace samebrot::runtime {
namespace {

using Kind = machine::Allocation::Kind;

constexpr std::size_t pitch_granule = 512;

std::size_t free_bytes(const Context& context) {
  return h100.totalGlobalMem - context.memory.bytes_in_use(Kind::device);
}

cudaMemoryType type_of(const Context& context, const void* pointer) {
  const auto allocation = context.memory.find(address_of(pointer));
  if (!allocation) return cudaMemoryTypeUnregistered;
  if (allocation->kind == Kind::pinned || allocation->kind == Kind::registered) {
    return cudaMemoryTypeHost;
  }
  const auto manages = [&](const Module& module) { return module.manages(allocation->address); };
  const bool managed = allocation->kind == Kind::variable
                           ? std::ranges::any_of(context.modules, manages)
                           : allocation->kind == Kind::managed;
  return managed ? cudaMemoryTypeManaged : cudaMemoryTypeDevice;
}

void release(Context& context, const void* pointer, std::initializer_list<Kind> kinds) {
  const machine::Address address = address_of(pointer);
  const Holding holding = look_up(context.resources.holdings, address, cudaErrorInvalidValue);
  const machine::Allocation allocation = *context.memory.find(address);
  require(std::ranges::count(kinds, allocation.kind) != 0);
  if (const auto pool = context.resources.pools.find(holding.pool);
      pool != context.resources.pools.end()) {
    pool->second.used -= allocation.size;
  }
  context.resources.holdings.erase(address);
  context.memory.release(address);
}

cudaError wait_and_release(const void* pointer, std::initializer_list<Kind> kinds) {
  return call([&](Context& context) {
    if (pointer == nullptr) return;
    context.synchronize();
    release(context, pointer, kinds);
  });
}

void require_managed(const Context& context, const void* pointer, std::size_t size) {
  require(type_of(context, pointer) == cudaMemoryTypeManaged &&
          fits(*context.memory.find(address_of(pointer)), pointer, size));
}

void require_location(cudaMemLocation location) {
  require(location.type >= cudaMemLocationTypeDevice &&
          location.type <= cudaMemLocationTypeHostNumaCurrent);
  if (location.type == cudaMemLocationTypeDevice) require_device(location.id);
}

}  // namespace

void allocate(Context& context, void** pointer, std::size_t size, Kind kind, Holding holding) {
  at(pointer) = nullptr;
  if (size == 0) return;
  require(size <= (kind == Kind::device ? free_bytes(context) : std::size_t{1} << 40U),
          cudaErrorMemoryAllocation);
  const machine::Address address = context.memory.allocate(size, kind);
  require(address != 0, cudaErrorMemoryAllocation);
  context.resources.holdings[address] = holding;
  *pointer = machine::bytes_at(address);
}

cudaError advise(const void* pointer, std::size_t size, cudaMemoryAdvise advice,
                 cudaMemLocation location) {
  return call([&](Context& context) {
    require(size > 0 && advice >= cudaMemAdviseSetReadMostly &&
            advice <= cudaMemAdviseUnsetAccessedBy);
    require_managed(context, pointer, size);
    if (advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy) {
      require_location(location);
    }
  });
}

cudaError prefetch(const void* pointer, std::size_t size, cudaMemLocation location, Handle stream) {
  return call([&](Context& context) {
    context.stream(stream);
    require(size > 0);
    require_managed(context, pointer, size);
    require_location(location);
  });
}

extern "C" cudaError cudaMalloc(void** pointer, std::size_t size) {
  return call([&](Context& context) { allocate(context, pointer, size, Kind::device); });
}

extern "C" cudaError cudaMalloc3D(cudaPitchedPtr* result, cudaExtent extent) {
  return call([&](Context& context) {
    const auto [width, height, depth] = extent;
    at(result) = {nullptr, 0, width, height};
    if (width == 0 || height == 0 || depth == 0) return;
    // Divided, so that no product overflows.
    require(width <= h100.totalGlobalMem / height / depth, cudaErrorMemoryAllocation);
    result->pitch = machine::round_up(width, pitch_granule);
    allocate(context, &result->ptr, result->pitch * height * depth, Kind::device);
  });
}

extern "C" cudaError cudaMallocPitch(void** pointer, std::size_t* pitch, std::size_t width,
                                     std::size_t height) {
  if (pointer == nullptr || pitch == nullptr) return last_error() = cudaErrorInvalidValue;
  cudaPitchedPtr result{};
  const cudaError error = cudaMalloc3D(&result, {width, height, 1});
  *pointer = result.ptr;
  *pitch = result.pitch;
  return error;
}

extern "C" cudaError cudaMallocManaged(void** pointer, std::size_t size, unsigned flags) {
  return call([&](Context& context) {
    require(flags == attach_global || flags == attach_host);
    allocate(context, pointer, size, Kind::managed);
  });
}

extern "C" cudaError cudaHostAlloc(void** pointer, std::size_t size, unsigned flags) {
  return call([&](Context& context) {
    require(flags <= host_alloc_flags);
    allocate(context, pointer, size, Kind::pinned, {.host_flags = flags});
  });
}

extern "C" cudaError cudaMallocHost(void** pointer, std::size_t size) {
  return cudaHostAlloc(pointer, size, 0);
}

extern "C" cudaError cudaFree(void* pointer) {
  return wait_and_release(pointer, {Kind::device, Kind::managed});
}

extern "C" cudaError cudaFreeHost(void* pointer) {
  return wait_and_release(pointer, {Kind::pinned});
}

extern "C" cudaError cudaFreeAsync(void* pointer, Handle stream) {
  return call([&](Context& context) {
    context.stream(stream);
    if (pointer != nullptr) release(context, pointer, {Kind::device});
  });
}

extern "C" cudaError cudaHostRegister(void* pointer, std::size_t size, unsigned flags) {
  return call([&](Context& context) {
    const machine::Address address = address_of(pointer);
    const auto known = context.memory.find(address);
    require(pointer != nullptr && size > 0 && flags <= host_register_flags &&
            (!known || known->kind == Kind::registered));
    require(context.memory.adopt(address, size), cudaErrorHostMemoryAlreadyRegistered);
    context.resources.holdings[address] = {.host_flags = flags};
  });
}

extern "C" cudaError cudaHostUnregister(void* pointer) {
  return call([&](Context& context) {
    require(pointer != nullptr);
    require(context.memory.find(address_of(pointer)).has_value(), cudaErrorHostMemoryNotRegistered);
    release(context, pointer, {Kind::registered});
  });
}

extern "C" cudaError cudaHostGetDevicePointer(void** device_pointer, void* pointer,
                                              unsigned flags) {
  return call([&](Context& context) {
    const cudaMemoryType type = type_of(context, pointer);
    require(flags == 0 && (type == cudaMemoryTypeHost || type == cudaMemoryTypeManaged));
    at(device_pointer) = pointer;
  });
}

extern "C" cudaError cudaHostGetFlags(unsigned* flags, void* pointer) {
  return call([&](Context& context) {
    require(type_of(context, pointer) == cudaMemoryTypeHost);
    const machine::Address start = context.memory.find(address_of(pointer))->address;
    at(flags) = context.resources.holdings[start].host_flags | host_mapped;
  });
}

extern "C" cudaError cudaPointerGetAttributes(cudaPointerAttributes* attributes,
                                              const void* pointer) {
  return call([&](Context& context) {
    const cudaMemoryType type = type_of(context, pointer);
    const bool known = type != cudaMemoryTypeUnregistered;
    at(attributes) = {type, known ? 0 : no_device, known ? pointer : nullptr,
                      type == cudaMemoryTypeDevice ? nullptr : pointer};
  });
}

extern "C" cudaError cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  return call([&](Context& context) {
    if (free != nullptr) *free = free_bytes(context);
    if (total != nullptr) *total = h100.totalGlobalMem;
  });
}

extern "C" cudaError cudaStreamAttachMemAsync(Handle stream, void* pointer, std::size_t size,
                                              unsigned flags) {
  return call([&](Context& context) {
    context.stream(stream);
    require(flags == attach_global || flags == attach_host || flags == attach_single);
    require_managed(context, pointer, size);
  });
}

}  // namespace samebrot::runtime
