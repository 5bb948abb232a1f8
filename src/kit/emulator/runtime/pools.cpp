// The API for memory pools. They only keep accounts: memory is never reused, so that a stale
// pointer is caught.
#include <algorithm>
#include <span>

#include "runtime/allocations.hpp"
#include "runtime/stop.hpp"

namespace samebrot::runtime {
namespace {

constexpr std::uint64_t reserve_granule = 32U << 20U;

Pool& pool_of(Context& context, Handle handle) {
  return look_up(context.resources.pools, handle, cudaErrorInvalidValue);
}

void require_on_device(cudaMemLocation location, int allocation_type = pinned_allocation) {
  if (location.type >= cudaMemLocationTypeHost || allocation_type > pinned_allocation) {
    refuse("pools of host or managed memory");
  }
  require(location.type == cudaMemLocationTypeDevice && allocation_type == pinned_allocation);
  require_device(location.id);
}

void allocate_from(Context& context, Handle handle, void** pointer, std::size_t size,
                   Handle stream) {
  context.stream(stream);
  Pool& pool = pool_of(context, handle);
  allocate(context, pointer, size, machine::Allocation::Kind::device, {.pool = handle});
  pool.used += size;
  pool.most_used = std::max(pool.most_used, pool.used);
  pool.most_reserved = std::max(pool.most_reserved, machine::round_up(pool.used, reserve_granule));
}

/// Null unless the attribute is one of the three that are an int.
int* reuse_policy(Pool& pool, cudaMemPoolAttr attribute) {
  require(attribute >= cudaMemPoolReuseFollowEventDependencies &&
          attribute <= cudaMemPoolAttrUsedMemHigh);
  if (attribute > cudaMemPoolReuseAllowInternalDependencies) return nullptr;
  return &pool.reuse_policies[static_cast<std::size_t>(attribute) - 1];
}

}  // namespace

extern "C" cudaError cudaMallocAsync(void** pointer, std::size_t size, Handle stream) {
  return call([&](Context& context) {
    allocate_from(context, context.resources.current_pool, pointer, size, stream);
  });
}

extern "C" cudaError cudaMallocFromPoolAsync(void** pointer, std::size_t size, Handle pool,
                                             Handle stream) {
  return call([&](Context& context) { allocate_from(context, pool, pointer, size, stream); });
}

extern "C" cudaError cudaDeviceGetDefaultMemPool(Handle* pool, int device) {
  return query([&] {
    require_device(device);
    at(pool) = default_pool;
  });
}

extern "C" cudaError cudaDeviceGetMemPool(Handle* pool, int device) {
  return call([&](Context& context) {
    require_device(device);
    at(pool) = context.resources.current_pool;
  });
}

extern "C" cudaError cudaDeviceSetMemPool(int device, Handle pool) {
  return call([&](Context& context) {
    require_device(device);
    pool_of(context, pool);
    context.resources.current_pool = pool;
  });
}

extern "C" cudaError cudaMemPoolCreate(Handle* pool, const cudaMemPoolProps* properties) {
  return call([&](Context& context) {
    const cudaMemPoolProps& wanted = at(properties);
    require_on_device(wanted.location, wanted.allocType);
    at(pool) = context.new_handle();
    context.resources.pools[*pool] = {};
  });
}

extern "C" cudaError cudaMemPoolDestroy(Handle pool) {
  return call([&](Context& context) {
    require(pool != default_pool && context.resources.pools.erase(pool) != 0);
    if (context.resources.current_pool == pool) context.resources.current_pool = default_pool;
  });
}

extern "C" cudaError cudaMemPoolTrimTo(Handle pool, std::size_t /*bytes_to_keep*/) {
  return call([&](Context& context) { pool_of(context, pool); });
}

extern "C" cudaError cudaMemPoolGetAttribute(Handle handle, cudaMemPoolAttr attribute,
                                             void* value) {
  return call([&](Context& context) {
    Pool& pool = pool_of(context, handle);
    if (const int* policy = reuse_policy(pool, attribute)) {
      at(static_cast<int*>(value)) = *policy;
      return;
    }
    const std::array sizes{pool.release_threshold, machine::round_up(pool.used, reserve_granule),
                           pool.most_reserved, pool.used, pool.most_used};
    at(static_cast<std::uint64_t*>(value)) =
        sizes[static_cast<std::size_t>(attribute - cudaMemPoolAttrReleaseThreshold)];
  });
}

extern "C" cudaError cudaMemPoolSetAttribute(Handle handle, cudaMemPoolAttr attribute,
                                             const void* value) {
  return call([&](Context& context) {
    Pool& pool = pool_of(context, handle);
    if (int* policy = reuse_policy(pool, attribute)) {
      *policy = at(static_cast<const int*>(value));
      return;
    }
    const std::uint64_t size = at(static_cast<const std::uint64_t*>(value));
    if (attribute == cudaMemPoolAttrReleaseThreshold) {
      pool.release_threshold = size;
    } else if (attribute == cudaMemPoolAttrReservedMemHigh && size == 0) {
      pool.most_reserved = machine::round_up(pool.used, reserve_granule);
    } else {
      require(attribute == cudaMemPoolAttrUsedMemHigh && size == 0);
      pool.most_used = pool.used;
    }
  });
}

extern "C" cudaError cudaMemPoolGetAccess(int* access, Handle pool,
                                          const cudaMemLocation* location) {
  return call([&](Context& context) {
    pool_of(context, pool);
    require_on_device(at(location));
    at(access) = read_write_access;
  });
}

extern "C" cudaError cudaMemPoolSetAccess(Handle pool, const cudaMemAccessDesc* list,
                                          std::size_t count) {
  return call([&](Context& context) {
    pool_of(context, pool);
    for (const cudaMemAccessDesc& access : std::span(&at(list), count)) {
      require_on_device(access.location);
      require(access.flags == read_write_access, cudaErrorInvalidDevice);
    }
  });
}

}  // namespace samebrot::runtime
