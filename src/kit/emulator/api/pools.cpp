// The API for memory that is allocated and freed in a stream's order, and for its pools.
#include "api/memory.hpp"
#include "device/stop.hpp"

namespace samebrot::device::api {
namespace {

Pool& pool_of(Call& call, Handle handle) {
  return look_up(call.device.allocations.pools, handle, cudaErrorInvalidValue);
}

/// Null unless the attribute is one of the three that are an int.
int* reuse_policy(Pool& pool, cudaMemPoolAttr attribute) {
  require(attribute >= cudaMemPoolReuseFollowEventDependencies &&
          attribute <= cudaMemPoolAttrUsedMemHigh);
  if (attribute > cudaMemPoolReuseAllowInternalDependencies) return nullptr;
  return &pool.reuse_policies[static_cast<std::size_t>(attribute) - 1];
}

}  // namespace

unsigned require_on_device(cudaMemLocation location, int allocation_type) {
  if (location.type >= cudaMemLocationTypeHost || allocation_type > pinned_allocation) {
    refuse("pools and mappings of host or managed memory");
  }
  require(location.type == cudaMemLocationTypeDevice && allocation_type == pinned_allocation);
  return require_device(location.id);
}

void cudaMallocFromPoolAsync(Call& call, void** pointer, std::size_t size, Handle pool,
                             Handle stream) {
  Stream& used = call.use(stream);
  at(pointer) = nullptr;
  if (!used.capture) {
    allocate(call, pointer, size, MemoryKind::device, {.pool = pool, .context = used.context});
  } else if (size != 0) {
    Node& node = used.capture->graph->add_allocation(size, used.last_nodes);
    used.last_nodes = {{&node}};
    *pointer = machine::pointer_to(std::get<Allocate>(node.command).place->address);
  }
}

void cudaMallocAsync(Call& call, void** pointer, std::size_t size, Handle stream) {
  cudaMallocFromPoolAsync(call, pointer, size,
                          call.device.allocations.current_pools[call.stream(stream).context->gpu],
                          stream);
}

void cudaFreeAsync(Call& call, void* pointer, Handle stream) {
  Stream& used = call.use(stream);
  if (pointer == nullptr) return;
  const Address address = address_of(pointer);
  if (used.capture) {
    used.last_nodes = {{&used.capture->graph->add_free(address, used.last_nodes)}};
    return;
  }
  forbid_unsafe_call(call.device);
  require(type_of(call.device, pointer) != cudaMemoryTypeManaged, cudaErrorNotSupported);
  submit(call.device, used,
         call.device.allocations.give_up(call.device, address, {MemoryKind::device}));
}

void cudaDeviceGetDefaultMemPool(Query& /*query*/, Handle* pool, int device) {
  at(pool) = default_pool(require_device(device));
}

void cudaDeviceGetMemPool(Call& call, Handle* pool, int device) {
  at(pool) = call.device.allocations.current_pools[require_device(device)];
}

void cudaDeviceSetMemPool(Call& call, int device, Handle pool) {
  const unsigned gpu = require_device(device);
  require(pool_of(call, pool).reach.gpu == gpu);
  call.device.allocations.current_pools[gpu] = pool;
}

void cudaMemGetDefaultMemPool(Call& call, Handle* pool, const cudaMemLocation* location, int type) {
  require_on_device(at(location), type);
  cudaDeviceGetDefaultMemPool(call, pool, location->id);
}

void cudaMemGetMemPool(Call& call, Handle* pool, const cudaMemLocation* location, int type) {
  require_on_device(at(location), type);
  cudaDeviceGetMemPool(call, pool, location->id);
}

void cudaMemSetMemPool(Call& call, const cudaMemLocation* location, int type, Handle pool) {
  require_on_device(at(location), type);
  cudaDeviceSetMemPool(call, location->id, pool);
}

void cudaMemPoolCreate(Call& call, Handle* pool, const cudaMemPoolProps* properties) {
  const cudaMemPoolProps& wanted = at(properties);
  const unsigned gpu = require_on_device(wanted.location, wanted.allocType);
  at(pool) = call.device.new_handle();
  call.device.allocations.pools[*pool] = {wanted.maxSize, machine::Reach::of_only(gpu),
                                          wanted.handleTypes != 0};
}

void cudaMemPoolDestroy(Call& call, Handle pool) {
  Allocations& allocations = call.device.allocations;
  const unsigned gpu = pool_of(call, pool).reach.gpu;
  require(pool != default_pool(gpu));
  allocations.pools.erase(pool);
  if (allocations.current_pools[gpu] == pool) allocations.current_pools[gpu] = default_pool(gpu);
}

void cudaMemPoolTrimTo(Call& call, Handle pool, std::size_t bytes_to_keep) {
  pool_of(call, pool).shrink_to(bytes_to_keep);
}

void cudaMemPoolGetAttribute(Call& call, Handle handle, cudaMemPoolAttr attribute, void* value) {
  Pool& pool = pool_of(call, handle);
  if (const int* policy = reuse_policy(pool, attribute)) {
    at(static_cast<int*>(value)) = *policy;
    return;
  }
  const std::array sizes{pool.release_threshold, pool.reserved, pool.most_reserved, pool.used,
                         pool.most_used};
  at(static_cast<std::uint64_t*>(value)) =
      sizes[static_cast<std::size_t>(attribute - cudaMemPoolAttrReleaseThreshold)];
}

void cudaMemPoolSetAttribute(Call& call, Handle handle, cudaMemPoolAttr attribute,
                             const void* value) {
  Pool& pool = pool_of(call, handle);
  if (int* policy = reuse_policy(pool, attribute)) {
    *policy = at(static_cast<const int*>(value));
    return;
  }
  const std::uint64_t size = at(static_cast<const std::uint64_t*>(value));
  if (attribute == cudaMemPoolAttrReleaseThreshold) {
    pool.release_threshold = size;
  } else if (attribute == cudaMemPoolAttrReservedMemHigh && size == 0) {
    pool.most_reserved = pool.reserved;
  } else {
    require(attribute == cudaMemPoolAttrUsedMemHigh && size == 0);
    pool.most_used = pool.used;
  }
}

void cudaMemPoolGetAccess(Call& call, int* access, Handle pool, const cudaMemLocation* location) {
  at(access) = access_of(pool_of(call, pool).reach, at(location));
}

void cudaMemPoolSetAccess(Call& call, Handle pool, const cudaMemAccessDesc* list,
                          std::size_t count) {
  machine::Reach& reach = pool_of(call, pool).reach;
  const machine::Reach wanted = with_access(reach, at(list, count));
  require(wanted.admits(reach.gpu, 0, true), cudaErrorInvalidDevice);
  reach = wanted;
  for (const auto& [address, holding] : call.device.allocations.holdings) {
    if (holding.pool == pool) call.device.memory.set_reach(address, reach);
  }
}

}  // namespace samebrot::device::api
